import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { basinOf } from "../../src/geometry/basin";
import { DISTANCE_FLOOR, motionSeries } from "../../src/geometry/motion";
import { returnDistance, returnDistanceSeries, similarityMatrix } from "../../src/geometry/recurrence";
import { signalsOf } from "../../src/geometry/signals";
import { anyTrajectory, axis, geometric, near, numbersIn, orbit, times, walk } from "../support/trajectories";

const window = 8;

describe("signalsOf", () => {
  it.each([0.7, 0.9, 1, 1.1, 1.3])("finds λ = ln %d when each step is that many times the last", (ratio) => {
    const signals = signalsOf(geometric(ratio < 1 ? 0.9 : 0.03, ratio, 12), { window });
    expect(signals.lambda).toBeCloseTo(Math.log(ratio), 4);
    expect(Math.sign(Math.round(signals.trend * 1e4))).toBe(Math.sign(ratio - 1));
    expect(signals.period).toBeNull();
  });

  it("measures velocity and its trend over the window alone", () => {
    const signals = signalsOf(walk([1.9, 0.1, 0.5, 0.4, 0.3, 0.2]), { window: 4 });
    expect(signals.velocity).toBeCloseTo(0.35);
    expect(signals.trend).toBeCloseTo(-0.1);
    expect(signals.lambda).toBeCloseTo(Math.log(2) / 4);
  });

  it("floors the distance of a verbatim repeat", () => {
    expect(signalsOf(walk([1, 0]), { window }).lambda).toBeCloseTo(Math.log(DISTANCE_FLOOR));
  });

  it("sees a fixed point as still and recurrent, with no period", () => {
    const signals = signalsOf(Array(13).fill(near(axis(0), 1, 1)), { window });
    expect(signals).toMatchObject({ lambda: 0, velocity: 0, trend: 0, period: null });
    expect(signals.returnDistance).toBe(0);
    expect(signals.autocorrelation).toEqual(Array(10).fill(0));
  });

  it.each([2, 3, 4, 5, 10])("finds period %d, clean or noisy", (period) => {
    const clean = signalsOf(orbit(period, 30), { window });
    expect(clean.autocorrelation[period - 1]).toBeCloseTo(1);
    expect(clean.autocorrelation[0]).toBeCloseTo(-1 / (period - 1), 1);
    expect(clean).toMatchObject({ period, lambda: 0, returnDistance: 0 });
    expect(signalsOf(orbit(period, 30, 0.4), { window }).period).toBe(period);
  });

  it("finds neither recurrence nor a period among unrelated points", () => {
    expect(signalsOf(times(20, axis), { window })).toMatchObject({
      returnDistance: expect.closeTo(Math.SQRT2),
      period: null,
    });
  });

  it("follows the distance to the goal", () => {
    const path = walk([0.2, 0.2, 0.2]);
    expect(signalsOf(path, { window, goal: path[3] }).goalDistance).toBe(0);
    expect(signalsOf(path, { window, goal: path[3] }).goalTrend).toBeCloseTo(-0.2);
    expect(signalsOf(path, { window, goal: path[0] }).goalTrend).toBeCloseTo(0.2);
    expect(signalsOf(path, { window })).toMatchObject({ goalDistance: null, goalTrend: null });
  });

  it.each([0, 1, 2])("claims nothing from %d points", (length) => {
    const signals = signalsOf(times(length, axis), { window, goal: axis(9) });
    expect(signals).toMatchObject({ lambda: 0, trend: 0, period: null });
    expect(numbersIn(signals).every(Number.isFinite)).toBe(true);
  });

  it("stays finite and in range on any trajectory", () => {
    const property = fc.property(anyTrajectory, fc.integer({ min: 1, max: 30 }), (points, window) => {
      const signals = signalsOf(points, { window, goal: points[0] });
      expect(numbersIn(signals).every(Number.isFinite)).toBe(true);
      const bounded = signals.autocorrelation;
      expect(Math.max(...bounded.map(Math.abs))).toBeLessThanOrEqual(1);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("basinOf", () => {
  it("puts any run that settles above any that swings or leaves", () => {
    const property = fc.property(anyTrajectory, anyTrajectory, (one, other) => {
      expect(basinOf(one, "settling").depth).toBeGreaterThan(basinOf(other, "escaping").depth);
    });
    fc.assert(property, { seed: 1 });
  });

  it("is deeper the closer the latest points stay", () => {
    const depthAt = (radius) =>
      basinOf(
        times(8, (i) => near(axis(0), radius, i)),
        "settling",
      );
    expect(depthAt(0)).toEqual({ depth: expect.closeTo(1), label: "deep" });
    expect(depthAt(0.5).depth).toBeGreaterThan(depthAt(2).depth);
    expect(depthAt(2).label).toBe("moderate");
    expect(basinOf(times(8, axis), "wandering").label).toBe("unstable");
  });
});

it("charts at each point what signalsOf said then", () => {
  const property = fc.property(anyTrajectory, (points) => {
    const then = points.map((_, i) => signalsOf(points.slice(0, i + 1), { window }));
    expect(then).toMatchObject(motionSeries(points, { window }));
    expect(then.map((signals) => signals.returnDistance)).toEqual(returnDistanceSeries(points));
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

it("plots a cycle as diagonals one period apart", () => {
  expect(similarityMatrix(orbit(3, 7))).toEqual(times(7, (i) => times(7, (j) => Number(i % 3 === j % 3))));
});

it("counts a return only to one of the ten points before", () => {
  expect(returnDistance(orbit(10, 40))).toBe(0);
  expect(returnDistance(orbit(11, 40))).toBeCloseTo(Math.SQRT2);
  expect(returnDistance([...orbit(2, 20), axis(5), axis(6)])).toBeCloseTo((2 * Math.SQRT2) / 8);
  expect(returnDistance([axis(0)])).toBeNull();
});
