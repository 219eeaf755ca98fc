// How firmly a run has settled. Distances alone cannot say: a run that swings between two places stays closer to home
// than one that narrows down a bug. So the run's course sets a range, and its distances place it within that.
import { cosine, mean, type Point } from "./geometry";

const RANGES = {
  /** It is closing in on one place, or has stopped there. */
  settling: [0.4, 1],
  circling: [0.3, 0.6],
  wandering: [0.1, 0.5],
  /** It swings between two places, or is leaving. */
  escaping: [0, 0.2],
} as const;
const LATEST = 3;
const REACH = 4;

export type Course = keyof typeof RANGES;

export interface Basin {
  /** From 0 to 1. */
  depth: number;
  label: "deep" | "moderate" | "shallow" | "unstable";
}

export function basinOf(points: readonly Point[], course: Course): Basin {
  const recent = points.slice(-LATEST - REACH);
  const nearest = recent.map((point, i) =>
    Math.max(0, ...recent.slice(Math.max(0, i - REACH), i).map((earlier) => cosine(point, earlier))),
  );
  const closeness = mean(nearest.slice(1).slice(-LATEST));
  const [low, high] = RANGES[course];
  const depth = low + (high - low) * closeness;
  return { depth, label: labelOf(depth) };
}

function labelOf(depth: number): Basin["label"] {
  if (depth > 0.7) return "deep";
  if (depth > 0.4) return "moderate";
  return depth > 0.2 ? "shallow" : "unstable";
}
