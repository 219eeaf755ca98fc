// A check is run again and again, often through different filters, although nothing has changed.
import type { Step } from "../../steps/step";
import { hasFailed } from "../failures";
import { after, named, type Rule, sincePrompt, triesAmong } from "./rule";

const WINDOW = 12;
const RUNS = 4;

const sameTotals = ({ counts: a }: Step, { counts: b }: Step) =>
  a && b && a.passed > 0 && a.failed === b.failed && a.passed === b.passed;

/** Whether two runs visibly came out differently. A filter may hide how one did. */
const differs = (a: Step, b: Step) =>
  (a.passed && b.failure) || (a.failure && b.passed) || (a.counts?.passed && b.counts?.passed && !sameTotals(a, b));

export const rerun: Rule = {
  name: "rerun",
  find({ last, steps, goal }) {
    if (!last.check || last.waits) return;
    const isRerun = (step: Step) => step.call === last.call || (last.failure && sameTotals(step, last));
    const movedOn = (step: Step) => step.call === last.call && differs(step, last);
    const unchanged = after(
      sincePrompt(steps.slice(-WINDOW)),
      (step) => (step.changes && step.kind !== "delegate") || step.waits || movedOn(step),
    );
    const runs = triesAmong(unchanged.filter(isRerun));
    // A subagent may have changed something, so each one earns another run.
    const subagents = unchanged.filter(({ kind, n }) => kind === "delegate" && n > (runs[0]?.n ?? 0)).length;
    if (runs.length - subagents < RUNS || runs.length <= (goal?.repeats ?? 0)) return;
    const subject = runs.every((step) => step.label === last.label)
      ? named(last)
      : `${named(last)}, in one form or another,`;
    return {
      regime: "STUCK",
      steps: runs,
      failing: runs.findLast(hasFailed),
      finding: `${subject} has run ${runs.length} times with ${subagents > 0 ? "the same result, and no edit outside subagents" : "no edit in between"}.`,
      advice: last.passed
        ? "It has passed, and running it again will add nothing until something changes."
        : "Its result is unlikely to change until the code does; one saved copy of the full output would answer any further question about it.",
    };
  },
};
