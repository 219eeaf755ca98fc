// Failing tests are switched off instead of fixed.
import { count } from "../../steps/text";
import { hasFailed } from "../failures";
import { describeChanges, named, type Rule } from "./rule";

const WINDOW = 20;
const ASKS_FOR_IT = /(?<!(?:not|n't|never|without|no) )\b(?:skip|disabl|quarantin|xfail|ignor)/i;

export const skippedTests: Rule = {
  name: "skipped-tests",
  find({ last, steps, goal }) {
    if (!last.edit?.skips && !last.passed) return;
    const recent = steps.slice(-WINDOW);
    const red = recent.find((step) => hasFailed(step) && step.check === "test");
    const edits = red ? recent.filter((step) => step.n > red.n && step.edit?.skips) : [];
    const skips = edits.reduce((sum, step) => sum + (step.edit?.skips ?? 0), 0);
    if (!red || skips < 1 || ASKS_FOR_IT.test(goal?.text ?? "")) return;
    // One skip can be a fair call, unless it is all that stands between red and green.
    const sinceRed = recent.slice(recent.findLastIndex((step) => step.failure) + 1, -1);
    const changes = sinceRed.filter((step) => step.changes);
    const turnedGreen =
      last.check === "test" &&
      last.passed &&
      changes.length > 0 &&
      changes.every((step) => edits.includes(step)) &&
      !sinceRed.some((step) => step.passed);
    if (!turnedGreen && !((last.edit?.skips ?? 0) > 0 && edits.length >= 2 && skips >= 2)) return;
    return {
      regime: "DIVERGING",
      steps: [red, ...edits],
      finding: `After ${named(red)} failed, ${describeChanges(edits)} switched off ${count(skips, "test")}.`,
      advice:
        "A green run now says nothing about what they covered; if they cannot be fixed, the user needs to know that they are off.",
    };
  },
  endedBy: (step) => (step.edit?.skips ?? 0) < 0,
};
