// Attempts differ and so do the failures, but no fewer tests fail.
import { count } from "../../steps/text";
import { clears, hasFailed } from "../failures";
import { after, attemptsAmong, changesBetween, describeChanges, named, type Rule } from "./rule";

const WINDOW = 24;
const RUNS = 4;

export const plateau: Rule = {
  name: "plateau",
  find({ last, steps }) {
    if (!hasFailed(last) || last.check !== "test" || !last.counts?.failed) return;
    const recent = after(steps.slice(-WINDOW), (step) => clears(step, last));
    const counted = recent.filter(hasFailed).filter((step) => step.check === "test" && step.counts?.failed);
    const runs = attemptsAmong(counted, steps).slice(-RUNS);
    const [first] = runs;
    if (!first?.counts || runs.length < RUNS || runs.at(-1) !== last) return;
    const { failed, passed } = first.counts;
    if (runs.some(({ counts }) => counts && (counts.failed < failed || counts.passed > passed))) return;
    if (last.counts.failed !== failed) return;
    return {
      regime: "PLATEAU",
      steps: runs,
      failing: last,
      finding: `After ${describeChanges(changesBetween(steps, first, last))}, ${named(last)} still has ${count(failed, "failure")}, and none of the last ${RUNS} runs had fewer.`,
      advice:
        "Taking one failing case, and working out by hand what it should give, would show whether the code or the expectation is wrong.",
    };
  },
};
