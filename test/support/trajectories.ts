// Trajectories of 384-dimensional unit vectors whose answers are known.
import fc from "fast-check";

const DIMENSIONS = 384;

function unit(values) {
  const length = Math.hypot(...values);
  return Float32Array.from(values, (value: number) => value / length);
}

export const axis = (n) => Float32Array.from({ length: DIMENSIONS }, (_, i) => Number(i === n));

export const times = (n, make) => Array.from({ length: n }, (_, i) => make(i));

/** A seeded point about `radius` away from `centre`. */
export function near(centre, radius, seed) {
  const noise = unit(fc.sample(fc.noBias(fc.integer({ min: -1000, max: 1000 })), { seed, numRuns: DIMENSIONS }));
  return unit(centre.map((value, i) => value + radius * noise[i]));
}

/** A walk along a great circle from axis 0 towards axis 1, with exactly these step distances. */
export function walk(distances) {
  let angle = 0;
  return [0, ...distances].map((step) => {
    angle += 2 * Math.asin(step / 2);
    return unit([Math.cos(angle), Math.sin(angle), ...Array(DIMENSIONS - 2).fill(0)]);
  });
}

export const geometric = (first, ratio, steps) => walk(times(steps, (i) => first * ratio ** i));

export const orbit = (period, length, noise = 0) => times(length, (i) => near(axis(i % period), noise, i));

/** Short trajectories of any shape, rich in repeats, zero vectors and tiny differences. */
export const anyTrajectory = fc
  .array(fc.array(fc.float({ min: -1, max: 1, noNaN: true }), { minLength: 5, maxLength: 5 }), {
    minLength: 1,
    maxLength: 8,
  })
  .chain((places) => fc.array(fc.constantFrom(...places), { maxLength: 70, size: "max" }));

/** Every number anywhere in a result. */
export const numbersIn = (value) =>
  typeof value === "number"
    ? [value]
    : value && typeof value === "object"
      ? Object.values(value).flatMap(numbersIn)
      : [];
