// A check is run again and again, often through different filters, although nothing has changed.
import { hasFailed } from "../failures";
import { after, named, type Rule, sincePrompt, triesAmong } from "./rule";

const WINDOW = 12;
const RUNS = 4;

export const rerun: Rule = {
  name: "rerun",
  find({ last, steps, goal }) {
    if (!last.check || last.waits) return;
    const unchanged = after(sincePrompt(steps.slice(-WINDOW)), (step) => step.changes);
    const runs = triesAmong(unchanged.filter((step) => step.call === last.call));
    if (runs.length < RUNS || runs.length <= (goal?.repeats ?? 0)) return;
    return {
      regime: "STUCK",
      steps: runs,
      failing: runs.findLast(hasFailed),
      finding: `${named(last)} has run ${runs.length} times with no edit in between.`,
      advice:
        "Its result is already known; one saved copy of the full output would answer any further question about it.",
    };
  },
};
