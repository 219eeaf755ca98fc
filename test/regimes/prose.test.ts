import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { loadModel } from "../../src/embedding/model";
import { classifyProse } from "../../src/regimes/prose";
import { proseRuns } from "../support/prose-runs";
import { anyTrajectory, axis, geometric, near, orbit, times, walk } from "../support/trajectories";

const window = 8;
const CALM = ["UNKNOWN", "CONVERGING", "EXPLORING"];

describe("on clean geometry", () => {
  it.each([
    ["UNKNOWN", "no states", [], 0],
    ["UNKNOWN", "two states", [axis(0), axis(0)], 2],
    ["CONVERGING", "a contraction", geometric(0.9, 0.8, 8), 9],
    ["CONVERGING", "a slow contraction", geometric(0.5, 0.9, 8), 9],
    ["CONVERGING", "a contraction from all sides", times(9, (i) => near(axis(0), 0.8 ** i, i)), 9],
    ["EXPLORING", "an expansion", geometric(0.2, 1.15, 8), 9],
    ["EXPLORING", "an expansion in small steps", geometric(0.02, 1.15, 8), 9],
    ["STUCK", "a fixed point", Array(3).fill(axis(0)), 3],
    ["STUCK", "a fixed point after other work", [axis(1), axis(2), ...Array(4).fill(axis(0))], 4],
    ["STUCK", "jitter", times(12, (i) => near(axis(0), 0.05, i)), 9],
    ["OSCILLATING", "period 2", orbit(2, 8), 8],
    ["OSCILLATING", "period 2 after other work", [axis(7), axis(8), ...orbit(2, 6, 0.3)], 6],
    ...[3, 4, 5].map((period) => ["CYCLING", `period ${period}`, orbit(period, 12, 0.2), 12]),
    ["PLATEAU", "a slowing creep", walk(times(8, (i) => 0.2 - 0.02 * i)), 9],
    ["DIVERGING", "long and growing steps", walk(times(8, (i) => 0.8 + 0.1 * i)), 9],
  ])("says %s of %s", (regime, _, states, span) => {
    expect(classifyProse(states, { window })).toMatchObject({ regime, span });
  });

  it("clears as soon as the run moves on", () => {
    for (const trouble of [Array(20).fill(axis(0)), orbit(2, 20), orbit(3, 20)])
      expect(CALM).toContain(classifyProse([...trouble, axis(9)], { window }).regime);
  });

  it("gives the figures of a run that leaves its goal", () => {
    expect(classifyProse(times(5, axis), { window, goal: axis(0) })).toEqual({
      regime: "DIVERGING",
      reason: "The last 4 states have left the goal: similarity to it fell from 1.00 to 0.00.",
      span: 4,
    });
  });

  it("gives finite figures, and a span within the run, for any trajectory", () => {
    const property = fc.property(anyTrajectory, fc.integer({ min: 1, max: 30 }), (states, window) => {
      const { reason, span } = classifyProse(states, { window, goal: states[1] });
      expect(reason).not.toMatch(/NaN|Infinity|undefined/);
      expect(span).toBeLessThanOrEqual(states.length);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

// The floors leave a little room, as the quantised model differs slightly between processors.
it.each([
  ["tuning", 49],
  ["held-out", 21],
])("on the real model, gets enough of the %s runs right and raises no alarm on a healthy one", async (name, floor) => {
  const runs = await proseRuns(name, await loadModel());
  let right = 0;
  for (const { label, title, vectors, goal } of runs) {
    const regimes = vectors.map((_, i) => classifyProse(vectors.slice(0, i + 1), { window, goal }).regime);
    const accepted = label === "HEALTHY" ? CALM : [label];
    if (accepted.includes(regimes.at(-1))) right++;
    if (label === "HEALTHY" || CALM.includes(label)) expect(CALM, title).toEqual(expect.arrayContaining(regimes));
  }
  expect(right).toBeGreaterThanOrEqual(floor);
});
