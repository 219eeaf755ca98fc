// What the distances between consecutive points say: how fast the run moves, and whether it is settling.
import { mean, type Point, slope, stepDistances } from "./geometry";

/** A verbatim repeat has distance 0, whose logarithm is infinite. */
export const DISTANCE_FLOOR = 0.01;

export interface Motion {
  /** The finite-time Lyapunov exponent: below 0 the steps are shrinking, above 0 growing. */
  lambda: number;
  /** The mean step distance. */
  velocity: number;
  /** The change in step distance per step. */
  trend: number;
}

/** The mean of ln(d[i+1] / d[i]), in which every term but the first and last cancels. */
function lyapunov(distances: readonly number[]): number {
  const [first = 0, last = 0] = [distances[0], distances.at(-1)].map((d = 0) => Math.max(d, DISTANCE_FLOOR));
  return Math.log(last / first) / Math.max(1, distances.length - 1);
}

/** Over the latest `window` steps. λ takes that many ratios, and so one distance more. */
export function motionOf(distances: readonly number[], window: number): Motion {
  const recent = distances.slice(-window);
  return { lambda: lyapunov(distances.slice(-window - 1)), velocity: mean(recent), trend: slope(recent) };
}

/** For charts: the motion as it stood at each point. */
export function motionSeries(points: readonly Point[], { window }: { window: number }): Motion[] {
  const distances = stepDistances(points);
  return points.map((_, i) => motionOf(distances.slice(Math.max(0, i - window - 1), i), window));
}
