// The plane in which a trajectory is most spread out, for its phase portrait.
import { PCA } from "ml-pca";
import { dot } from "../embedding/vector";
import { centroid, distance, minus, NEGLIGIBLE, type Point, sum } from "./geometry";

/** The cost of the fit grows with the square of its rows. */
const SAMPLE = 48;
const REFINEMENTS = 6;
const GOLDEN = (Math.sqrt(5) - 1) / 2;

export type Pair = [number, number];

export interface Projection {
  /** One for each vector, centred on the origin. */
  points: Pair[];
  /** The share of the variance that each axis shows. */
  explained: Pair;
  /** Puts a further vector, such as the goal, in the same plane. */
  place(vector: Point): Pair;
}

/** Spread over the whole run at uneven intervals: an even stride could see just one phase of a cycle. */
const sampleOf = <T>(items: T[]): T[] =>
  items.length <= SAMPLE
    ? items
    : Array.from({ length: SAMPLE }, (_, i) => items[Math.floor(((i * GOLDEN) % 1) * items.length)] as T);

function principalAxes(rows: Float64Array[]): Point[] {
  // The rows are already centred, on the whole run.
  const loadings = new PCA(
    rows.map((row) => Array.from(row)),
    { center: false },
  ).getLoadings();
  return loadings.to2DArray().slice(0, 2);
}

/** One round of power iteration, which turns axes fitted on a sample towards those of all the rows. */
function refine(axes: Point[], rows: Float64Array[]): Point[] {
  const refined: Point[] = [];
  for (const axis of axes) {
    const next = new Float64Array(axis.length);
    for (const row of rows) add(next, row, dot(row, axis));
    for (const earlier of refined) add(next, earlier, -dot(next, earlier));
    const squares = dot(next, next);
    refined.push(next.map((value) => (squares > NEGLIGIBLE ? value / Math.sqrt(squares) : 0)));
  }
  return refined;
}

function add(target: Float64Array, point: Point, times: number): void {
  for (let i = 0; i < target.length; i++) target[i] = (target[i] ?? 0) + times * (point[i] ?? 0);
}

/** An axis has no direction of its own. Runs start at the lower left, so a portrait does not flip as it grows. */
function orient(axis: Point, rows: Float64Array[]): Point {
  const start = rows.map((row) => dot(row, axis)).find((score) => score ** 2 > NEGLIGIBLE);
  return Float64Array.from(axis, (value) => (start ? -Math.sign(start) * value : 0));
}

export function projectionOf(vectors: readonly Point[]): Projection {
  const centre = centroid(vectors);
  const rows = vectors.map((vector) => minus(vector, centre));
  const total = sum(vectors.map((vector) => distance(vector, centre) ** 2));
  let axes = total > NEGLIGIBLE ? principalAxes(sampleOf(rows)) : [];
  if (rows.length > SAMPLE) for (let i = 0; i < REFINEMENTS; i++) axes = refine(axes, rows);
  const [x = [], y = []] = axes.map((axis) => orient(axis, rows));
  const inPlane = (row: Point): Pair => [dot(x, row), dot(y, row)];
  const points = rows.map(inPlane);
  const share = (axis: 0 | 1) => Math.min(1, sum(points.map((point) => point[axis] ** 2)) / (total || 1));
  return { points, explained: [share(0), share(1)], place: (vector) => inPlane(minus(vector, centre)) };
}
