// The signals that are cheap enough for a hook. bifurcation.ts and projection.ts load libraries, and stand apart.
import { distance, type Point, slope, stepDistances } from "./geometry";
import { type Motion, motionOf } from "./motion";
import { autocorrelation, MAX_LAG, periodOf, returnDistance } from "./recurrence";

export interface SignalOptions {
  window: number;
  goal?: Point | null;
}

export interface Signals extends Motion {
  /** The window's step distances, oldest first. */
  distances: number[];
  /** Lags 1 to 10: index 0 is lag 1. */
  autocorrelation: number[];
  /** The lag at which the run repeats itself, if it does. */
  period: number | null;
  /** Near 0 when the latest points have all been visited before; null under two points. */
  returnDistance: number | null;
  /** From the latest point; null without a goal or a point. */
  goalDistance: number | null;
  /** The change in that distance per step: above 0 the run is moving away. */
  goalTrend: number | null;
}

export function signalsOf(vectors: readonly Point[], { window, goal }: SignalOptions): Signals {
  const steps = stepDistances(vectors.slice(-window - 2));
  const distances = steps.slice(-window);
  // The longest lag needs two rounds, which is more than the usual window holds.
  const stretch = vectors.slice(-Math.max(window + 1, 2 * MAX_LAG));
  const correlations = autocorrelation(stretch);
  const toGoal = goal ? vectors.slice(-window - 1).map((vector) => distance(vector, goal)) : [];
  return {
    ...motionOf(steps, window),
    distances,
    autocorrelation: correlations,
    period: periodOf(correlations, stretch.length),
    returnDistance: returnDistance(vectors),
    goalDistance: toGoal.at(-1) ?? null,
    goalTrend: toGoal.length ? slope(toGoal) : null,
  };
}
