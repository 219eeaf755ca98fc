import fc from "fast-check";
import { PCA } from "ml-pca";
import { expect, it } from "vitest";
import { distance } from "../../src/geometry/geometry";
import { projectionOf } from "../../src/geometry/projection";
import { anyTrajectory, axis, geometric, near, numbersIn, orbit, times } from "../support/trajectories";

it.each([12, 500])("keeps the distances of %d points that lie in a plane, and of a further one", (length) => {
  const [goal, ...vectors] = geometric(2 / length, 1, length);
  const { points, explained, place } = projectionOf(vectors);
  expect(explained[0] + explained[1]).toBeCloseTo(1);
  for (const [i, point] of points.entries())
    expect(distance(point, place(goal))).toBeCloseTo(distance(vectors[i], goal), 4);
});

it("starts a run at the lower left, mirrored or not", () => {
  const vectors = geometric(0.5, 0.8, 9);
  const { points } = projectionOf(vectors);
  expect(Math.max(...points[0])).toBeLessThan(0);
  const mirrored = projectionOf(vectors.map((vector) => vector.map((value) => -value)));
  expect(mirrored.points.flat()).toEqual(points.flat().map((value) => expect.closeTo(value)));
});

it.each([2, 3])("sees every phase of a long cycle of period %d", (period) => {
  const round = orbit(period, period);
  const { points } = projectionOf(times(48 * 42, (i) => round[i % period]));
  for (let i = 0; i < period; i++) expect(distance(points[i], points[i + 1])).toBeCloseTo(Math.SQRT2);
});

it("shows nearly as much of a long run as a fit on all of it would", () => {
  const vectors = times(150, (i) => near(axis(Math.floor(Math.sqrt(i / 4))), 1, i));
  const [first, second] = new PCA(vectors.map((vector) => [...vector])).getExplainedVariance();
  const { explained } = projectionOf(vectors);
  expect(explained[0] + explained[1]).toBeGreaterThan(0.97 * (first + second));
});

it.each([0, 1, 2, 100])("puts %d identical points, and the goal, at the origin", (length) => {
  const { points, explained, place } = projectionOf(Array(length).fill(near(axis(0), 1, 1)));
  expect([...points, explained, place(axis(1))]).toEqual(Array(length + 2).fill([0, 0]));
});

it("is finite, and never stretches a distance", () => {
  const property = fc.property(anyTrajectory, (vectors) => {
    const projection = projectionOf(vectors);
    expect(numbersIn(projection).every(Number.isFinite)).toBe(true);
    const stretch = projection.points.map(
      (point, i) => distance(point, projection.points[0]) - distance(vectors[i], vectors[0]),
    );
    expect(Math.max(...stretch)).toBeLessThan(1e-6);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
