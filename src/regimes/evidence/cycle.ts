// A round of three or more steps repeats, and ends where it began.
import type { Step } from "../../steps/step";
import { quote } from "../../steps/text";
import { hasFailed, isSameFailure } from "../failures";
import { named, type Rule, withoutFlags } from "./rule";

const PERIODS = [3, 4, 5, 6];
const LAPS = 3;

/** The step's place in a round: the same command with other flags, or another edit to the same file. */
const role = (step: Step) => `${step.tool} ${step.kind === "run" ? withoutFlags(step) : step.label}`;

/** The latest `laps` rounds, if the last steps go round in one. */
export function findRounds(
  steps: Step[],
  laps: number,
  periods = PERIODS,
): { period: number; rounds: Step[] } | undefined {
  const roles = steps.map(role);
  const period = periods.find((length) => {
    const tail = roles.slice(-length * laps);
    return (
      tail.length === length * laps &&
      new Set(tail).size > length / 2 &&
      tail.every((each, i) => each === tail[i % length])
    );
  });
  return period ? { period, rounds: steps.slice(-period * laps) } : undefined;
}

const sameOutcome = (a: Step, b: Step) =>
  hasFailed(a) && hasFailed(b) ? isSameFailure(a, b) : !a.failure && !b.failure && b.fresh === 0;

export const cycle: Rule = {
  name: "cycle",
  find({ steps, goal }) {
    const { period, rounds } = findRounds(steps, LAPS) ?? {};
    if (!period || !rounds || (goal?.repeats ?? 0) >= LAPS) return;
    if (!rounds.slice(period).every((step, i) => sameOutcome(rounds[i] ?? step, step))) return;
    const lap = rounds.slice(-period);
    const failing = lap.findLast(hasFailed);
    // Without a failure, new edits or a wait are work that the results need not show.
    const edits = new Set(rounds.filter((step) => step.changes).map((step) => step.call));
    if (!failing && (edits.size > period / 2 || lap.some((step) => step.waits))) return;
    const ending = failing?.failure.line ? `, including ${quote(failing.failure.line, 90)}` : "";
    return {
      regime: "CYCLING",
      steps: rounds,
      failing,
      finding: `A round of ${period} steps, with ${named(failing ?? (lap[0] as Step))} among them, has gone by ${LAPS} times with the same results${ending}.`,
      advice: "Nothing that the round does reaches the cause; something outside it has to change first.",
    };
  },
};
