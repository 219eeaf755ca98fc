// Whether the run comes back to where it has been, and at what interval.
import { dot } from "../embedding/vector";
import { atLag, centroid, cosine, distance, mean, minus, NEGLIGIBLE, type Point, sum } from "./geometry";

export const MAX_LAG = 10;
const PEAK = 0.6;
const RETURN_WINDOW = 8;
const RETURN_REACH = 10;
/** How many of the latest points the return distance depends on. */
export const RETURN_SPAN = RETURN_WINDOW + RETURN_REACH;

/**
 * Lags 1 to 10, each from -1 to 1; a lag with under two pairs of points is 0.
 * It correlates the centred points, because the step distances of A-B-A-B are constant and show nothing.
 */
export function autocorrelation(points: readonly Point[]): number[] {
  const centre = centroid(points);
  const centred = points.map((point) => minus(point, centre));
  const energies = centred.map((point) => dot(point, point));
  return Array.from({ length: MAX_LAG }, (_, i) => {
    const lag = i + 1;
    const scale = Math.sqrt(sum(energies.slice(lag)) * sum(energies.slice(0, -lag)));
    if (points.length - lag < 2 || scale < NEGLIGIBLE) return 0;
    return Math.max(-1, Math.min(1, sum(atLag(centred, lag, dot)) / scale));
  });
}

/** The first lag at which the autocorrelation of `count` points peaks, if they hold two whole rounds of it. */
export function periodOf(correlations: readonly number[], count: number): number | null {
  const peak = correlations.findIndex(
    (value, i) => value >= PEAK && value > (correlations[i - 1] ?? 1) && value >= (correlations[i + 1] ?? -1),
  );
  return peak > 0 && count >= 2 * (peak + 1) ? peak + 1 : null;
}

/** From each point after the first to the nearest of the ten before it. */
function returnsOf(points: readonly Point[]): number[] {
  return points.slice(1).map((point, i) => {
    const earlier = points.slice(Math.max(0, i + 1 - RETURN_REACH), i + 1);
    return Math.min(...earlier.map((other) => distance(point, other)));
  });
}

/**
 * How far the latest 8 points are, on average, from the nearest of the 10 before each: 0 if the run only revisits.
 * Unlike velocity, it is low for a run that goes back and forth between an edit and a test. Null under two points.
 */
export function returnDistance(points: readonly Point[]): number | null {
  return returnDistanceSeries(points.slice(-RETURN_SPAN)).at(-1) ?? null;
}

/** For charts: the return distance as it stood at each point. */
export function returnDistanceSeries(points: readonly Point[]): (number | null)[] {
  const returns = returnsOf(points);
  return points.map((_, i) => (i === 0 ? null : mean(returns.slice(Math.max(0, i - RETURN_WINDOW), i))));
}

/** For a recurrence plot: the cosine of every pair. Its size is the square of the input's, so pass a bounded stretch. */
export function similarityMatrix(points: readonly Point[]): number[][] {
  const lower = points.map((a, i) => points.slice(0, i + 1).map((b) => cosine(a, b)));
  return lower.map((row, i) => points.map((_, j) => row[j] ?? lower[j]?.[i] ?? 0));
}
