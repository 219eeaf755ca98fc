// A check is run again and again, often through different filters, although nothing has changed.
import type { Step } from "../../steps/step";
import { hasFailed } from "../failures";
import { after, named, type Rule, sincePrompt, triesAmong } from "./rule";

const WINDOW = 12;
const RUNS = 4;

const sameTotals = ({ counts: a }: Step, { counts: b }: Step) =>
  a && b && a.failed > 0 && a.failed === b.failed && a.passed > 0 && a.passed === b.passed;

export const rerun: Rule = {
  name: "rerun",
  find({ last, steps, goal }) {
    if (!last.check || last.waits) return;
    const unchanged = after(sincePrompt(steps.slice(-WINDOW)), (step) => step.changes);
    const runs = triesAmong(unchanged.filter((step) => step.call === last.call || sameTotals(step, last)));
    if (runs.length < RUNS || runs.length <= (goal?.repeats ?? 0)) return;
    const subject = runs.every((step) => step.label === last.label)
      ? named(last)
      : `The check ${named(last)}, in one form or another,`;
    return {
      regime: "STUCK",
      steps: runs,
      failing: runs.findLast(hasFailed),
      finding: `${subject} has run ${runs.length} times with no edit in between.`,
      advice:
        "Its result is already known; one saved copy of the full output would answer any further question about it.",
    };
  },
};
