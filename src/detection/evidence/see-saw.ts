// Fixing one failure brings back another, in a ring of two or three.
import { quote } from "../../text/text";
import { clears, hasFailed, isSameFailure, isSyntaxError } from "../failures";
import { after, attemptsAmong, changesBetween, describeChanges, named, type Rule } from "./rule";

const WINDOW = 20;

export const seeSaw: Rule = {
  name: "see-saw",
  find({ last, steps }) {
    if (!hasFailed(last) || last.kind !== "run") return;
    const recent = after(steps.slice(-WINDOW), (step) => clears(step, last));
    const failed = recent
      .filter(hasFailed)
      .filter((step) => step.call === last.call || (step.check && step.check === last.check));
    // An edit that does not even parse is a slip, not one side of a conflict.
    const runs = attemptsAmong(failed, steps).filter(({ failure }) => !isSyntaxError(failure));
    const turns = runs.filter((step, i) => !runs.slice(i + 1, i + 2).some((next) => isSameFailure(step, next)));
    const previous = turns.at(-2);
    if (!previous || turns.at(-1) !== last) return;
    const returns = (period: number) =>
      [last, previous].every((step, back) =>
        turns
          .slice(0, -period - back)
          .slice(-1)
          .some((earlier) => isSameFailure(earlier, step)),
      );
    const period = [2, 3].find(returns);
    if (!period) return;
    const ring = turns.slice(-period - 2);
    const motion = period === 2 ? "back and forth between two failures:" : "round three failures, among them";
    return {
      regime: period === 2 ? "OSCILLATING" : "CYCLING",
      steps: ring,
      failing: last,
      finding: `Across ${describeChanges(changesBetween(steps, ring[0] ?? last, last))}, ${named(last)} has gone ${motion} ${quote(previous.failure.line, 90)} and ${quote(last.failure.line, 90)}.`,
      advice:
        "Each fix seems to undo another; stating the requirements side by side would show whether one change can meet them.",
    };
  },
};
