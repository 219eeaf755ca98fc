// What a trajectory shows as it stands. Nothing here loads the model.
import { openEpisode } from "../detection/episodes";
import { prescribe } from "../detection/regime";
import { stepDistances } from "../geometry/geometry";
import { motionOf } from "../geometry/motion";
import { RETURN_SPAN, returnDistance } from "../geometry/recurrence";
import { isWork } from "../steps/step";
import type { Trajectory } from "./trajectory";
import { vectorOf } from "./vectors";

/** The steps that trace the run: the states if it describes itself in prose, else the tool calls. */
export function tracedSteps({ steps, run }: Trajectory): Trajectory["steps"] {
  const inProse = steps.findLast((step) => step.kind === "state" || isWork(step))?.kind === "state";
  return steps.filter(({ kind, n }) => (kind === "state") === inProse && n >= run.from);
}

/** The regime, its evidence and what to do about it. It decodes no vectors. */
export function currentRegime({ regime, reason, prescription, episodes, total }: Trajectory) {
  const open = openEpisode(episodes);
  const troubled = open !== undefined && !open.muted && open.regime === regime && open.finding === reason;
  const usual = prescribe(regime, troubled);
  const evidence = troubled ? [...open.steps] : [];
  return {
    regime,
    troubled,
    reason,
    evidence,
    action: usual.action,
    prescription: prescription ?? usual.prescription,
    steps: total,
  };
}

function latestVectors(trajectory: Trajectory, count: number) {
  const embedded = tracedSteps(trajectory).filter(({ vector }) => vector);
  return embedded.length < 3 ? [] : embedded.slice(-count).map(vectorOf);
}

/** Null until three steps have their vectors. */
export function latestLambda(trajectory: Trajectory, window: number): number | null {
  const vectors = latestVectors(trajectory, window + 2);
  return vectors.length === 0 ? null : motionOf(stepDistances(vectors), window).lambda;
}

/** Null likewise. */
export const latestReturnDistance = (trajectory: Trajectory): number | null =>
  returnDistance(latestVectors(trajectory, RETURN_SPAN));
