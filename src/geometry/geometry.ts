// Arithmetic on points and series. Too little input gives 0, never NaN.

import { dot } from "../embedding/vector";

export type Point = ArrayLike<number>;

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export const mean = (values: readonly number[]): number => sum(values) / (values.length || 1);

export function variance(values: readonly number[]): number {
  const centre = mean(values);
  return mean(values.map((value) => (value - centre) ** 2));
}

/** The least-squares change per item. */
export function slope(values: readonly number[]): number {
  const offsets = values.map((_, i) => i - (values.length - 1) / 2);
  return dot(offsets, values) / (dot(offsets, offsets) || 1);
}

/** Euclidean. Between unit vectors it is 0 for the same text and about 1.4 for unrelated ones. */
export function distance(a: Point, b: Point): number {
  let squares = 0;
  for (let i = 0; i < a.length; i++) squares += ((a[i] ?? 0) - (b[i] ?? 0)) ** 2;
  return Math.sqrt(squares);
}

export function cosine(a: Point, b: Point): number {
  const lengths = Math.sqrt(dot(a, a) * dot(b, b));
  return lengths ? Math.max(-1, Math.min(1, dot(a, b) / lengths)) : 0;
}

/** `measure` of each point and the one `lag` before it. */
export const atLag = (points: readonly Point[], lag: number, measure: (a: Point, b: Point) => number): number[] =>
  points.slice(lag).map((point, i) => measure(point, points[i] ?? point));

export const stepDistances = (points: readonly Point[]): number[] => atLag(points, 1, distance);

export function centroid(points: readonly Point[]): Float64Array {
  const total = new Float64Array(points[0]?.length ?? 0);
  for (const point of points) for (let i = 0; i < total.length; i++) total[i] = (total[i] ?? 0) + (point[i] ?? 0);
  return total.map((value) => value / points.length);
}

export const minus = (point: Point, origin: Float64Array): Float64Array =>
  origin.map((value, i) => (point[i] ?? 0) - value);

/** Squared lengths below this are rounding error, which must not be mistaken for structure. */
export const NEGLIGIBLE = 1e-12;
