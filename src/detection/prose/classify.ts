// States recorded as prose have no results to read. Their geometry finds a pattern, and their tone says what it means.
// Where signs are summed, the weights are from a logistic regression on labelled runs: see docs/theory.md.
import { type Point, sum } from "../../geometry/geometry";
import type { SignalOptions } from "../../geometry/signals";
import { count } from "../../text/text";
import { drift } from "./drift";
import { stuck, swinging } from "./returns";
import { redAndGreen, repeatedRounds, retoldRounds } from "./rounds";
import { type Finding, isSteady, likenessAt, RECENT, type Run, resultOf, runOf, type State, tone } from "./run";
import { creeping, levelledOff, worsening } from "./scores";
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
  const finding = findingOf(runOf(states, window), window, goal);
  return { ...finding, shownBy: finding.shownBy.map(({ index }) => index) };
}

/** The surest signs come first: figures, then the same words, then the same ground in new words. */
function findingOf(run: Run, window: number, goal: Point | null): Finding {
  const { states } = run;
  const repeated = repetition(states, window);
  return (
    levelledOff(states) ??
    (repeated?.troubled && repeated.regime !== "STUCK" ? repeated : undefined) ??
    swinging(states, goal) ??
    (repeated?.regime !== "CONVERGING" ? repeated : undefined) ??
    worsening(states) ??
    stuck(states) ??
    retoldRounds(states) ??
    creeping(states) ??
    repeated ??
    redAndGreen(states) ??
    drift(run, goal) ??
    healthy(run)
  );
}

/** Rewordings can fall into a round by chance, so the pattern that explains more states wins. */
function repetition(states: State[], window: number): Finding | undefined {
  const [round, spot] = [repeatedRounds(states), standstill(states, window)];
  return (spot?.shownBy.length ?? 0) > (round?.shownBy.length ?? 0) ? spot : round;
}

/** States that follow on from each other, turn from looking to changing, and end on a success. */
function isClosingIn(states: State[]): boolean {
  const last = states.slice(-2);
  const evidence = sum([
    12.6 * likenessAt(states.slice(-10), 1),
    -9.8 * tone(states.slice(-4), "looking"),
    7.5 * tone(states.slice(-RECENT), "editing"),
    5.7 * tone(last, "succeeding"),
  ]);
  return evidence > 2.45 && resultOf(last) > -0.2;
}

function healthy(run: Run): Finding {
  const shownBy = run.states.slice(-RECENT);
  const last = `The last ${shownBy.length} states`;
  if (isSteady(run) ? run.lambda < 0 : isClosingIn(run.states))
    return { regime: "CONVERGING", reason: `${last} are closing in on a result.`, shownBy, troubled: false };
  // One plain edit is enough, and so are a few likely ones.
  const editing = sum(run.states.map((state) => Math.max(0, tone([state], "editing") - 0.35))) > 0.3;
  const prescription = editing
    ? "Editing has begun, so it is time to commit to one approach."
    : "Carry on looking. There is no need to commit to an approach yet.";
  return { regime: "EXPLORING", reason: `${last} keep covering new ground.`, shownBy, troubled: false, prescription };
}
