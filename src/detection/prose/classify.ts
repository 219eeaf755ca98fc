// States recorded as prose have no results to read, so their geometry decides. Rules find a path that repeats itself in
// nearly the same words or swings between two choices, and a fitted model names the rest: see docs/theory.md.
import { mean, type Point } from "../../geometry/geometry";
import type { SignalOptions } from "../../geometry/signals";
import { count } from "../../text/text";
import { cosinesOf, returnsOf } from "./features";
import { isHovering } from "./figures";
import type { Model } from "./patterns";
import { converging, exploring, oscillating, retold } from "./retold";
import { repeatedRounds } from "./rounds";
import { type Finding, isSteady, type Run, runOf, type State, textsOf, trailing, trouble } from "./run";
import { standstill } from "./standstill";
import { isSwing } from "./swing";

/** Healthy steps average over 1 as well, and 5 rises running come by chance once in 720 states. */
const RISES = 7;
/** The cosine of states that differ only in a word or a number. */
const VERBATIM = 0.85;

export interface ProseVerdict extends Omit<Finding, "shownBy"> {
  /** The indices of the states that show it. */
  shownBy: number[];
}

export function classifyProse(
  points: readonly Point[],
  { window, goal = null, texts = [], model }: SignalOptions & { texts?: readonly string[]; model?: Model },
): ProseVerdict {
  if (points.length < 3) {
    const reason = `A regime takes 3 states, and this run has ${count(points.length, "state")}.`;
    return { regime: "UNKNOWN", reason, shownBy: [], troubled: false };
  }
  const states = points.map((point, index) => ({ point, index, text: texts[index] ?? "" }));
  const finding = findingOf(states, window, goal, model);
  return { ...finding, shownBy: finding.shownBy.map(({ index }) => index) };
}

function findingOf(states: State[], window: number, goal: Point | null, model?: Model): Finding {
  const repeated = repetition(states, window);
  // A new reason for each change of mind would pass for news. A round that is found may reach further back.
  if (isSwing(states)) return repeated?.regime === "OSCILLATING" ? repeated : oscillating(states);
  const cosines = cosinesOf(states);
  const likely = retold(states, goal, cosines, model);
  if (!repeated) return steadyMotion(runOf(states, window)) ?? likely;
  if (!likely.troubled || (repeated.troubled && repeated.regime !== "STUCK")) return repeated;
  // The model knows little of states in the very same words. But the rules take a score that barely moves for news.
  const isVerbatim = mean(returnsOf(cosines).slice(-3)) > VERBATIM;
  const isLevel = likely.regime === "PLATEAU" && !repeated.troubled && isHovering(textsOf(likely.shownBy));
  return isVerbatim && !isLevel ? repeated : likely;
}

/** Rewordings can fall into a round by chance, so the pattern that explains more states wins. */
function repetition(states: State[], window: number): Finding | undefined {
  const [round, spot] = [repeatedRounds(states), standstill(states, window)];
  return (spot?.shownBy.length ?? 0) > (round?.shownBy.length ?? 0) ? spot : round;
}

/** Moves that shrink or grow without a break. */
function steadyMotion(run: Run): Finding | undefined {
  const { states, steps, velocity, lambda } = run;
  const rises = trailing(steps, (step, i) => step > (steps[i - 1] ?? step) + 0.01);
  if (rises >= RISES && velocity > 1) {
    const reason = `The jump from one state to the next has grown ${rises} times running.`;
    return trouble("DIVERGING", states.slice(-rises - 2), reason);
  }
  if (isSteady(run)) return lambda < 0 ? converging(states) : exploring(states);
}
