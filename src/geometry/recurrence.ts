// Whether the run comes back to where it has been, and at what interval.
import { dot } from "../embedding/vector";
import { atLag, centroid, cosine, mean, minus, NEGLIGIBLE, type Point, sum } from "./geometry";

export const MAX_LAG = 10;
const PEAK = 0.6;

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

/** The mean cosine of each of the latest `window` points to its nearest earlier one. */
export function recurrence(points: readonly Point[], window: number): number {
  const from = Math.max(1, points.length - window);
  const nearest = (point: Point, i: number) =>
    points.slice(0, from + i).reduce<number>((best, earlier) => Math.max(best, cosine(point, earlier)), -1);
  return mean(points.slice(from).map(nearest));
}

/** For a recurrence plot: the cosine of every pair. Its size is the square of the input's, so pass a bounded stretch. */
export function similarityMatrix(points: readonly Point[]): number[][] {
  const lower = points.map((a, i) => points.slice(0, i + 1).map((b) => cosine(a, b)));
  return lower.map((row, i) => points.map((_, j) => row[j] ?? lower[j]?.[i] ?? 0));
}
