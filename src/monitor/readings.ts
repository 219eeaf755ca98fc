// What a trajectory shows as it stands. Nothing here loads the model.
import { openEpisode } from "../detection/episodes";
import { prescribe } from "../detection/regime";
import { stepDistances } from "../geometry/geometry";
import { motionOf } from "../geometry/motion";
import type { Trajectory } from "./trajectory";
import { vectorOf } from "./vectors";

/** The steps that trace the run: the states if it describes itself in prose, else the tool calls. */
export function tracedSteps({ steps }: Trajectory): Trajectory["steps"] {
  const inProse = steps.findLast(({ kind }) => kind !== "note" && kind !== "refused")?.kind === "state";
  return steps.filter(({ kind }) => (kind === "state") === inProse);
}

/** The regime, its evidence and what to do about it. It decodes no vectors. */
export function currentRegime({ regime, reason, episodes, total }: Trajectory) {
  const open = openEpisode(episodes);
  const troubled = open !== undefined && open.regime === regime && open.finding === reason;
  const evidence = troubled ? [...open.steps] : [];
  return { regime, troubled, reason, evidence, ...prescribe(regime, troubled), steps: total };
}

/** Null until three steps have their vectors. */
export function latestLambda(trajectory: Trajectory, window: number): number | null {
  const vectors = tracedSteps(trajectory)
    .filter(({ vector }) => vector)
    .slice(-window - 2)
    .map(vectorOf);
  return vectors.length < 3 ? null : motionOf(stepDistances(vectors), window).lambda;
}
