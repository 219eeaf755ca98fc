// A round of steps repeats, and ends where it began.
import type { Step } from "../../steps/step";
import { quote } from "../../text/text";
import { hasFailed, isSameFailure, isTransient } from "../failures";
import { named, type Rule, withoutFlags } from "./rule";

const PERIODS = [2, 3, 4, 5, 6];
const LAPS = 3;
const IDS = /\S*(?:\d{4}|[0-9a-f]{7})\S*| \d+$/g;

/** The step's place in a round: the same command with other flags or ids, or another edit to the same file. */
const role = (step: Step) =>
  `${step.tool} ${step.kind === "tool" ? "" : step.kind === "run" || step.waits ? withoutFlags(step).replace(IDS, "") : step.label}`;

/** The period, if the last steps go round in one. `length` says how many steps it takes to show a period. */
export function periodOf(
  steps: Step[],
  periods: number[],
  length = (period: number) => LAPS * period,
): number | undefined {
  const roles = steps.map(role);
  return periods.find((period) => {
    const tail = roles.slice(-length(period));
    return (
      tail.length === length(period) &&
      new Set(tail).size > period / 2 &&
      tail.every((each, i) => each === tail[i % period])
    );
  });
}

export const cycle: Rule = {
  name: "cycle",
  find({ last, steps, goal }) {
    // A failure at the start of the third lap already shows where it will end.
    const length = (period: number) => (last.failure && !last.check ? (LAPS - 1) * period + 1 : LAPS * period);
    const period = periodOf(steps, PERIODS, length);
    if (!period || (goal?.repeats ?? 0) >= LAPS) return;
    const rounds = steps.slice(-length(period));
    const lap = rounds.slice(-period);
    // Two steps in turn are mostly an edit and its check, which other rules judge. Acting on a page and looking at it is not.
    if (period === 2 && lap.some((step) => step.kind !== "tool" || step.failure)) return;
    const pairs = rounds.slice(period).map((step, i) => [rounds[i] ?? step, step] as const);
    // Different edits are attempts, and not a round.
    if (pairs.some(([earlier, step]) => step.edit && step.call !== earlier.call)) return;
    const failing = lap
      .filter(hasFailed)
      .findLast((failed) =>
        rounds.every(
          (step, i) => (rounds.indexOf(failed) - i) % period !== 0 || (hasFailed(step) && isSameFailure(step, failed)),
        ),
      );
    if (!failing && (pairs.some(([, step]) => step.fresh > 0) || lap.every((step) => step.lines < 2))) return;
    // A round that waits is polling, which may go on for a while.
    if (lap.some((step) => step.waits) && (!failing || isTransient(failing.failure))) return;
    const ending = failing?.failure.line ? `, including ${quote(failing.failure.line, 90)}` : "";
    return {
      regime: "CYCLING",
      steps: rounds,
      failing,
      finding: `A round of ${period} steps has come to ${named(failing ?? last)} ${LAPS} times, with the same results${ending}.`,
      advice: "Nothing that the round does reaches the cause; something outside it has to change first.",
    };
  },
};
