// Reading, searching and running bring only what the agent has already seen.
import type { Step } from "../../steps/step";
import { after, named, type Rule, sincePrompt } from "./rule";

const WINDOW = 8;
const STALE_STEPS = 5;

export const isStale = ({ kind, lines, fresh, call, n }: Step, steps: Step[]): boolean =>
  kind === "idle" ||
  (lines > 0 ? fresh <= lines * 0.1 : kind === "read" || steps.some((step) => step.call === call && step.n < n));

export const nothingNew: Rule = {
  name: "nothing-new",
  find({ last, steps, goal }) {
    if (last.waits || !isStale(last, steps)) return;
    const recent = after(sincePrompt(steps.slice(-WINDOW)), (step) => step.changes || step.waits);
    const stale = recent.filter((step) => isStale(step, steps));
    if (stale.length < STALE_STEPS || stale.length <= (goal?.repeats ?? 0)) return;
    const span = last.n - (stale[0]?.n ?? 0) + 1;
    return {
      regime: "STUCK",
      steps: stale,
      finding: `${stale.length} of the last ${span} steps, most recently ${named(last)}, showed next to nothing that earlier steps had not, and nothing was edited.`,
      advice:
        "What is known may already be enough to act on; if not, the missing fact is probably somewhere not yet looked at.",
    };
  },
};
