// A round of three or more steps repeats, and ends where it began.
import type { Step } from "../../steps/step";
import { quote } from "../../steps/text";
import { hasFailed, isSameFailure, isTransient } from "../failures";
import { named, type Rule, withoutFlags } from "./rule";

const PERIODS = [3, 4, 5, 6];
const LAPS = 3;

/** The step's place in a round: the same command with other flags, or another edit to the same file. */
const role = (step: Step) => `${step.tool} ${step.kind === "run" ? withoutFlags(step) : step.label}`;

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

/** Different edits are attempts, which other rules judge. */
function repeats(earlier: Step, step: Step): boolean {
  if (step.edit && step.call !== earlier.call) return false;
  return hasFailed(earlier) && hasFailed(step)
    ? isSameFailure(earlier, step)
    : !earlier.failure && !step.failure && step.fresh === 0;
}

export const cycle: Rule = {
  name: "cycle",
  find({ last, steps, goal }) {
    // A failure at the start of the third lap already shows where it will end.
    const length = (period: number) => (last.failure && !last.check ? (LAPS - 1) * period + 1 : LAPS * period);
    const period = periodOf(steps, PERIODS, length);
    if (!period || (goal?.repeats ?? 0) >= LAPS) return;
    const rounds = steps.slice(-length(period));
    if (!rounds.slice(period).every((step, i) => repeats(rounds[i] ?? step, step))) return;
    const lap = rounds.slice(-period);
    const failing = lap.findLast(hasFailed);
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
