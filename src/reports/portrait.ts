// A stored trajectory's phase portrait: its buffered steps in the plane where they are most spread out.

import { decodeVector } from "../embedding/vector";
import { projectionOf } from "../geometry/projection";
import { tracedSteps } from "../monitor/readings";
import type { Trajectory } from "../monitor/trajectory";

export function portraitOf(trajectory: Trajectory) {
  const { sessionId, agentId, regime, reason, goal, episodes, checkpoints, total } = trajectory;
  const steps = tracedSteps(trajectory);
  const placed = steps.flatMap(({ vector, ...step }) => (vector ? [{ ...step, vector: decodeVector(vector) }] : []));
  const { points, explained, place } = projectionOf(placed.map(({ vector }) => vector));
  const [x = null, y = null] = goal?.vector && placed.length > 0 ? place(decodeVector(goal.vector)) : [];
  return {
    sessionId,
    agentId,
    regime,
    reason,
    steps: total,
    /** Of every buffered step, also those that have no vector. */
    regimes: steps.map((step) => step.regime ?? "UNKNOWN"),
    explained,
    points: placed.map(({ n, label, regime = "UNKNOWN" }, i) => {
      const [x = 0, y = 0] = points[i] ?? [];
      return { step: n, x, y, regime, label };
    }),
    goal: goal ? { text: goal.text, x, y } : null,
    steers: episodes.flatMap(({ steers }) => steers),
    checkpoints: checkpoints.map(({ id, step }) => ({ id, step })),
  };
}

export type Portrait = ReturnType<typeof portraitOf>;
