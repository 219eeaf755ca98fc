// Reading, searching and running bring only what the agent has already seen.
import type { Step } from "../../steps/step";
import { after, named, type Rule, sincePrompt, triesAmong } from "./rule";

const WINDOW = 8;
const STALE_STEPS = 5;
const NEW_SHARE = 0.15;

function isStale(step: Step, steps: Step[]): boolean {
  const { kind, tool, label, check, lines, fresh, call, n } = step;
  if (kind === "idle") return true;
  const repeated = steps.some((earlier) => earlier.call === call && earlier.n < n);
  // A new command may be run for its effect, whatever it prints.
  if (
    (kind === "run" || kind === "tool") &&
    !check &&
    !repeated &&
    (fresh > 0 || lines < 3 || label.startsWith("git "))
  )
    return false;
  return lines > 0 ? fresh <= lines * NEW_SHARE : repeated || tool === "Read";
}

export const nothingNew: Rule = {
  name: "nothing-new",
  find({ last, steps, goal }) {
    if (last.waits || !isStale(last, steps)) return;
    const unchanged = after(sincePrompt(steps), (step) => step.changes || step.waits);
    const stale = triesAmong(unchanged.slice(-WINDOW).filter((step) => isStale(step, steps)));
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
