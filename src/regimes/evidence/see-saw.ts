// Fixing one failure brings back another.
import { quote } from "../../steps/text";
import { clears, type FailedStep, hasFailed, isSameFailure } from "../failures";
import { after, attemptsAmong, changesBetween, describeChanges, named, type Rule } from "./rule";

const WINDOW = 24;

export const seeSaw: Rule = {
  name: "see-saw",
  find({ last, steps }) {
    if (!hasFailed(last) || last.kind !== "run") return;
    const recent = after(steps.slice(-WINDOW), (step) => clears(step, last));
    const runs = attemptsAmong(
      recent.filter(hasFailed).filter((step) => step.call === last.call || (step.check && step.check === last.check)),
      steps,
    );
    const turns = runs.filter((step, i) => !runs[i + 1] || !isSameFailure(step, runs[i + 1] as FailedStep));
    const [a, b, c, d] = turns.slice(-4);
    if (!a || !b || !c || d !== last || !isSameFailure(a, c) || !isSameFailure(b, d)) return;
    return {
      regime: "OSCILLATING",
      steps: [a, b, c, d],
      failing: last,
      finding: `Across ${describeChanges(changesBetween(steps, a, d))}, ${named(last)} has gone back and forth between two failures: ${quote(c.failure.line, 90)} and ${quote(d.failure.line, 90)}.`,
      advice:
        "Each fix seems to undo the other; stating both requirements would show whether one change can meet them.",
    };
  },
};
