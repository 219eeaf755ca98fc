// Attempts differ and so do the failures, but no fewer tests fail.
import { count } from "../../steps/text";
import { clears, type FailedStep, hasFailed } from "../failures";
import { after, attemptsAmong, changesBetween, describeChanges, isTestFile, named, type Rule } from "./rule";

const WINDOW = 16;
const RUNS = 4;

/** Without totals, any line that has not been seen before may be progress. */
function gainsOn(first: FailedStep, { counts, fresh, failure }: FailedStep): boolean {
  if (!counts?.failed || !first.counts?.failed) return fresh > 0 || failure.size < first.failure.size;
  return counts.failed < first.counts.failed || counts.passed > first.counts.passed;
}

export const plateau: Rule = {
  name: "plateau",
  find({ last, steps }) {
    if (!hasFailed(last) || last.check !== "test") return;
    const recent = after(steps.slice(-WINDOW), (step) => clears(step, last));
    const attempts = attemptsAmong(
      recent.filter(hasFailed).filter((step) => step.check === "test"),
      steps,
    );
    const first = attempts.find((start, i) => attempts.slice(i + 1).every((step) => !gainsOn(start, step)));
    const runs = attempts.filter(({ n }) => first && n >= first.n);
    if (!first || runs.at(-1) !== last) return;
    const changes = changesBetween(steps, first, last);
    if (runs.length < RUNS) return;
    // Failures that only ever rise may be ones that each fix uncovers.
    if (runs.slice(1).every((step, i) => step.failure.size > (runs[i]?.failure.size ?? 0))) return;
    // A test that fails further down each time is being satisfied, one assertion after another.
    const advances = runs
      .slice(1)
      .every(({ failure }, i) => (failure.position ?? 0) > (runs[i]?.failure.position ?? Number.POSITIVE_INFINITY));
    if (advances && !changes.some(({ file }) => isTestFile(file))) return;
    const state = last.counts?.failed ? `has ${count(last.counts.failed, "failure")}` : "fails";
    return {
      regime: "PLATEAU",
      steps: runs,
      failing: last,
      finding: `After ${describeChanges(changes)}, ${named(last)} still ${state}, and none of the last ${runs.length - 1} attempts improved on the run at step ${first.n}.`,
      advice:
        "Taking one failing case, and working out by hand what it should give, would show whether the code or the expectation is wrong.",
    };
  },
};
