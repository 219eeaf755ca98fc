// Attempts differ, but no fewer things fail.
import type { Step } from "../../steps/step";
import { count } from "../../text/text";
import { clears, type FailedStep, hasFailed, overlap } from "../failures";
import { after, attemptsAmong, changesBetween, describeChanges, isTestFile, named, type Rule } from "./rule";

const WINDOW = 16;
const RUNS = 4;
/** For one failure that is new each time, which is also how progress looks; and for a count that hovers. */
const PATIENT_RUNS = 7;
const HOVERING_RUNS = 6;

/** Without totals, any line that has not been seen before may be progress. */
function gainsOn(first: FailedStep, { counts, fresh, failure }: FailedStep): boolean {
  if (!counts?.failed || !first.counts?.failed) return fresh > 0 || failure.size < first.failure.size;
  return counts.failed < first.counts.failed || counts.passed > first.counts.passed;
}

/** The test runs since the last one that improved on those before it. */
function sinceBest(attempts: FailedStep[], steps: Step[]): FailedStep[] | undefined {
  const runs = attempts.slice(
    attempts.findIndex((start, i) => attempts.slice(i + 1).every((step) => !gainsOn(start, step))),
  );
  const [first, previous, last] = [runs[0], runs.at(-2), runs.at(-1)];
  if (!first || !previous || !last || last.check !== "test" || runs.length < RUNS) return undefined;
  const sizes = runs.map(({ failure }) => failure.size);
  // Failures that only rise may be ones that each fix uncovers, and those that rose and now fall are on their way out.
  if (sizes.every((size, i) => i === 0 || size > (sizes[i - 1] ?? 0))) return undefined;
  if (last.counts?.failed && last.failure.size > first.failure.size && last.failure.size < previous.failure.size)
    return undefined;
  const alwaysNew = runs.every(
    (run, i) => run.failure.size === 1 && (i === 0 || overlap(run.failure, (runs[i - 1] ?? run).failure) < 1),
  );
  const guessesExpectations = changesBetween(steps, first, last).some(({ file }) => isTestFile(file));
  return alwaysNew && !guessesExpectations && runs.length < PATIENT_RUNS ? undefined : runs;
}

/** Many errors, give or take a few. */
function hovering(attempts: FailedStep[]): FailedStep[] | undefined {
  const runs = attempts.slice(-HOVERING_RUNS);
  const [start = 0, ...rest] = runs.map(({ counts }) => counts?.failed ?? 0);
  const near = rest.every((failed) => Math.abs(failed - start) <= start / 5);
  return runs.length === HOVERING_RUNS &&
    start >= 5 &&
    near &&
    (rest.at(-1) ?? 0) >= start &&
    runs[0]?.counts?.passed === runs.at(-1)?.counts?.passed
    ? runs
    : undefined;
}

export const plateau: Rule = {
  name: "plateau",
  find({ last, steps }) {
    if (!hasFailed(last) || !last.check) return;
    const recent = after(steps.slice(-WINDOW), (step) => clears(step, last));
    const attempts = attemptsAmong(
      recent.filter(hasFailed).filter((step) => step.check === last.check),
      steps,
    );
    const runs = attempts.at(-1) === last ? (sinceBest(attempts, steps) ?? hovering(attempts)) : undefined;
    if (!runs?.[0]) return;
    const state = last.counts?.failed ? `has ${count(last.counts.failed, "failure")}` : "fails";
    return {
      regime: "PLATEAU",
      steps: runs,
      failing: last,
      finding: `After ${runs.length - 1} attempts, with ${describeChanges(changesBetween(steps, runs[0], last))}, ${named(last)} still ${state}, no better than at step ${runs[0].n}.`,
      advice:
        "Taking one failing case, and working out by hand what it should give, would show whether the code or the expectation is wrong.",
    };
  },
};
