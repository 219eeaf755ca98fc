// Weight is a share of attention: what one basin gains, the others lose.
import { sum } from "../../geometry/geometry";

export const MIN_WEIGHT = 0.05;
export const MAX_WEIGHT = 1;
export const MEAN_WEIGHT = 0.35;
/** Where a basin that a proposer found starts. */
export const NEWCOMER_WEIGHT = 0.25;
export const MAX_DELTA = 0.3;

const REVERSION_RATE = 0.04;
const HALF_LIFE_DAYS = 90;

export const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value));

/** Moves all weights by one amount, so that within their bounds they add up to `total`. */
export function balance(weights: number[], total = MEAN_WEIGHT * weights.length): number[] {
  const moved = (shift: number) => weights.map((weight) => clamp(weight + shift, MIN_WEIGHT, MAX_WEIGHT));
  const even = moved((total - sum(weights)) / weights.length);
  if (Math.abs(sum(even) - total) < 1e-12) return even;
  // Some are at a bound, and the rest must take up what those cannot.
  let [low, high] = [-2, 2];
  while (high - low > 1e-14) {
    const middle = (low + high) / 2;
    if (sum(moved(middle)) < total) low = middle;
    else high = middle;
  }
  return moved(low);
}

/** The pull toward the mean that follows each update. */
export const revert = (weight: number): number => weight + (MEAN_WEIGHT - weight) * REVERSION_RATE;

/** After a long absence, what the user did before it says less. */
export const age = (weight: number, days: number): number =>
  weight + (MEAN_WEIGHT - weight) * (1 - 0.5 ** (days / HALF_LIFE_DAYS));
