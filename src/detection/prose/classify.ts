// States recorded as prose have no results to read. Their geometry finds a pattern, and their words say if it moves.
import type { Point } from "../../geometry/geometry";
import type { SignalOptions } from "../../geometry/signals";
import { count } from "../../text/text";
import { drift } from "./drift";
import { rounds } from "./rounds";
import { type Finding, figure, type Run, runOf } from "./run";
import { standstill } from "./standstill";

export interface ProseVerdict extends Omit<Finding, "shownBy"> {
  /** The indices of the states that show it. */
  shownBy: number[];
}

export function classifyProse(
  points: readonly Point[],
  { window, goal = null, texts = [] }: SignalOptions & { texts?: readonly string[] },
): ProseVerdict {
  if (points.length < 3) {
    const reason = `A regime takes 3 states, and this run has ${count(points.length, "state")}.`;
    return { regime: "UNKNOWN", reason, shownBy: [], troubled: false };
  }
  const states = points.map((point, index) => ({ point, index, text: texts[index] ?? "" }));
  const run = runOf(states, window);
  const [round, spot] = [rounds(states), standstill(states, window)];
  // Rewordings can fall into a round by chance, so the pattern that explains more states wins.
  const pattern = (spot?.shownBy.length ?? 0) > (round?.shownBy.length ?? 0) ? spot : round;
  const finding = pattern ?? drift(run, goal) ?? healthy(run);
  return { ...finding, shownBy: finding.shownBy.map(({ index }) => index) };
}

function healthy({ states, steps, lambda, velocity }: Run): Finding {
  const shownBy = states.slice(-steps.length - 1);
  const figures = `λ is ${figure(lambda)} and the mean step is ${figure(velocity)}`;
  const shrinking = lambda < -0.05;
  const reason = shrinking
    ? `The steps between the last ${shownBy.length} states have shrunk: ${figures}.`
    : `The last ${shownBy.length} states show no lasting repetition: ${figures}.`;
  return { regime: shrinking ? "CONVERGING" : "EXPLORING", reason, shownBy, troubled: false };
}
