import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { classifyProse } from "../../src/detection/prose/classify";
import { featuresOf } from "../../src/detection/prose/features";
import { PATTERNS } from "../../src/detection/prose/patterns";
import fitted from "../../src/detection/prose/patterns.json";
import { loadModel } from "../../src/embedding/model";
import { createMonitor } from "../../src/library/monitor";
import { proseRuns } from "../support/prose-runs";
import { anyTrajectory, axis, geometric, near, orbit, times, walk } from "../support/trajectories";

const window = 8;
const CALM = ["UNKNOWN", "CONVERGING", "EXPLORING"];

describe("on clean geometry", () => {
  it.each([
    ["UNKNOWN", "no states", [], 0],
    ["UNKNOWN", "two states", [axis(0), axis(0)], 0],
    ["CONVERGING", "a contraction", geometric(0.9, 0.8, 8), 6],
    ["CONVERGING", "a slow contraction", geometric(0.5, 0.9, 8), 6],
    ["CONVERGING", "a contraction from all sides", times(9, (i) => near(axis(0), 0.8 ** i, i)), 6],
    ["EXPLORING", "an expansion", geometric(0.2, 1.15, 8), 6],
    ["EXPLORING", "an expansion in small steps", geometric(0.02, 1.15, 8), 6],
    ["STUCK", "a fixed point", Array(4).fill(axis(0)), 4],
    ["STUCK", "a fixed point after other work", [axis(1), axis(2), ...Array(4).fill(axis(0))], 4],
    ["STUCK", "jitter", times(12, (i) => near(axis(0), 0.05, i)), 9],
    ["OSCILLATING", "period 2", orbit(2, 8), 8],
    ["OSCILLATING", "period 2 after other work", [axis(7), axis(8), ...orbit(2, 6, 0.3)], 6],
    ...[3, 4, 5].map((period) => ["CYCLING", `period ${period}`, orbit(period, 12, 0.2), 12]),
    ["PLATEAU", "a slowing creep", walk(times(8, (i) => 0.2 - 0.02 * i)), 9],
    ["DIVERGING", "long and growing steps", walk(times(8, (i) => 0.8 + 0.1 * i)), 9],
  ])("says %s of %s", (regime, _, states, span) => {
    expect(classifyProse(states, { window })).toMatchObject({ regime, shownBy: { length: span } });
  });

  it.each([
    ["STUCK", 1, 6],
    ["OSCILLATING", 2, 7],
    ["CYCLING", 3, 9],
    ["CYCLING", 4, 12],
  ])("sees %s of period %i through an aside at any place, and leaves the aside out", (regime, period, length) => {
    for (let at = 1; at < length; at++) {
      const verdict = classifyProse(orbit(period, length).toSpliced(at, 0, axis(9)), { window });
      expect(verdict, `aside at ${at}`).toMatchObject({ regime, troubled: true, shownBy: { length } });
      expect(verdict.shownBy).not.toContain(at);
    }
  });

  it.each([1, 2, 3, 4])("is calm about a routine of %i that follows each new piece of work", (routine) => {
    const states = times(6, (i) => [axis(10 + i), ...times(routine, axis)]).flat();
    for (const i of states.keys())
      expect(classifyProse(states.slice(0, i + 1), { window, goal: axis(9) }).troubled).toBe(false);
  });

  it("clears as soon as the run moves on", () => {
    for (const trouble of [Array(20).fill(axis(0)), orbit(2, 20), orbit(3, 20)])
      expect(CALM).toContain(classifyProse([...trouble, axis(9)], { window }).regime);
  });

  it("gives finite figures, and only states of the run, for any trajectory", () => {
    const property = fc.property(anyTrajectory, fc.integer({ min: 1, max: 30 }), (states, window) => {
      const { reason, shownBy } = classifyProse(states, { window, goal: states[1] });
      expect(reason).not.toMatch(/NaN|Infinity|undefined/);
      expect([...states.keys()]).toEqual(expect.arrayContaining(shownBy));
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe("through the monitor", () => {
  async function play(texts) {
    const monitor = createMonitor({ mode: "steer" });
    const outcomes = [];
    for (const text of texts) outcomes.push(await monitor.recordState(text));
    const steered = outcomes.filter(({ steer }) => steer).map(({ regime }) => regime);
    return { regime: outcomes.at(-1).regime, steered: [...new Set(steered)] };
  }
  const round = ["Editing the query.", "Restarting the server.", "The page shows error 500."];
  const sides = ["Use a recursive parser.", "Use a table of regular expressions."];

  it.each([
    ...[4, 5, 7, 10].map((n) => ["STUCK", `one sentence ${n} times`, Array(n).fill("Running the tests.")]),
    ["STUCK", "counted attempts", times(5, (i) => `Attempt ${i + 1}: the upload fails with 403.`)],
    ["STUCK", "timed attempts", times(5, (i) => `10:0${i}:15 the upload fails with 403.`)],
    ["STUCK", "a countdown that stops", [5, 4, 3, 3, 3, 3].map((n) => `${n} tests failing`)],
    ["OSCILLATING", "A-B-A-B", [...sides, ...sides]],
    ["CYCLING", "A-B-C three times", [...round, ...round, ...round]],
  ])("steers %s for %s", async (regime, _, texts) => {
    expect(await play(texts)).toEqual({ regime, steered: [regime] });
  });

  it.each([
    ["a count", times(30, (i) => `Migrated table ${i + 1} of 30`)],
    ["a count in large numbers", times(12, (i) => `Imported row ${1000 + i} of 5000`)],
    ["a countdown", times(12, (i) => `${12 - i} tests failing`)],
    ["a slow countdown", times(12, (i) => `${9 - Math.floor(i / 2)} tests are still failing`)],
    ["a round whose result moves", times(5, (i) => [...round.slice(0, 2), `${9 - i} pages fail.`]).flat()],
    ["a round that is tried twice", [...round, ...round]],
    ["chores that are done twice", ["Format the code", "Run the linter", "Format the code", "Run the linter"]],
  ])("does not steer %s", async (_, texts) => {
    expect((await play(texts)).steered).toEqual([]);
  });
});

describe("what it advises", () => {
  async function classify(texts, goal?: string) {
    const embed = await loadModel();
    const points = [];
    for (const text of texts) points.push(await embed(text));
    return classifyProse(points, { window, texts, goal: goal ? await embed(goal) : null });
  }
  const rounds = (results) =>
    results.flatMap((result, i) => [
      `Edited the ${["port", "path", "host", "probe"][i]} in the manifest.`,
      "Built and deployed.",
      result,
    ]);

  it("continues a cycle whose amplitude falls, and perturbs one whose amplitude is steady", async () => {
    expect(await classify(rounds([9, 6, 4, 1].map((n) => `${n} pages give an error.`)))).toMatchObject({
      regime: "CYCLING",
      troubled: false,
      reason: expect.stringContaining("amplitude is falling"),
      prescription: expect.stringMatching(/^Continue/),
    });
    expect(await classify(rounds(Array(4).fill("Nine pages give an error.")))).toMatchObject({
      regime: "CYCLING",
      troubled: true,
      reason: expect.stringContaining("amplitude is steady"),
      prescription: expect.stringMatching(/^Perturb/),
    });
  });

  it("continues a cycle that passes the same number of tests after each change", async () => {
    expect(await classify(rounds(Array(4).fill("All 412 tests pass.")))).toMatchObject({
      regime: "CYCLING",
      troubled: false,
    });
  });

  it("presses an exploring run to commit only once editing has begun", async () => {
    const looking = [
      "Reading about CRDTs.",
      "Considering a central lock.",
      "Looking at what phones can do offline.",
      "Comparing hosting costs.",
    ];
    const edits = ["Rewrote the storage layer.", "Replaced the sync endpoint."];
    expect(await classify(looking)).toMatchObject({
      regime: "EXPLORING",
      prescription: expect.stringContaining("no need to commit"),
    });
    expect(await classify([...edits, ...looking])).toMatchObject({
      regime: "EXPLORING",
      prescription: expect.stringContaining("time to commit"),
    });
  });

  it("names the states of a run that leaves its goal", async () => {
    const texts = [
      "Reproduced the wrong total on the invoice.",
      "Reading how the invoice rounds its total.",
      "Trying out a terminal theme.",
      "Comparing fonts for a logo.",
      "Reading about chess engines.",
      "Sketching a game about gardening.",
    ];
    expect(await classify(texts, "Fix the invoice totals")).toEqual({
      regime: "DIVERGING",
      reason: "The last 4 states have moved away from the goal.",
      shownBy: [2, 3, 4, 5],
      troubled: true,
    });
  });

  const stuck = [
    "The kernel module won't load: invalid format.",
    "Rebuilt it against the installed headers. Invalid format.",
    "Signed the module, and loading fails the same way.",
    "Turned off secure boot, with no change.",
    "Used an older compiler. It still won't load.",
    "Rebooted and got invalid format again.",
  ];

  it("sees one failure behind attempts that all differ, and does not call it progress before that", async () => {
    expect(await classify(stuck)).toMatchObject({ regime: "STUCK", troubled: true, shownBy: [0, 1, 2, 3, 4, 5] });
    expect(await classify(stuck.slice(0, 5))).toMatchObject({ regime: "UNKNOWN", troubled: false });
  });

  it.each([
    "That fixed it: the module loads now.",
    "It works, and all the tests pass.",
    "Found the cause, a stale header. The module loads and runs correctly.",
    "Writing the newsletter for March.",
  ])("is no longer stuck after %j", async (last) => {
    expect((await classify([...stuck, last])).troubled).toBe(false);
  });

  it("gives a reason that a change of window cannot make false", async () => {
    for (const { vectors, texts, goal } of await proseRuns("terse", await loadModel()))
      expect(classifyProse(vectors, { window: 3, goal, texts }).reason).not.toContain("λ");
  });
});

describe("a swing between two options", () => {
  const choices = ["Postgres", "MongoDB"];
  const reasons = ["transactions", "flexible schema", "familiar queries", "sharding", "reports", "change streams"];

  it.each([
    ["Choice: X, for its Y."],
    ["X, because of the Y."],
    ["Going with X for the Y."],
    ["The Y won me over, so I prefer X."],
  ])("is steered by the sixth state when worded as %j", async (wording) => {
    const monitor = createMonitor({ mode: "steer" });
    const outcomes = [];
    for (const [i, reason] of reasons.entries()) {
      const text = wording.replace("X", choices[i % 2]).replace("Y", reason);
      outcomes.push(await monitor.recordState(text, "Choose the database"));
    }
    expect(outcomes.at(-1).regime).toBe("OSCILLATING");
    expect(outcomes.some(({ steer }) => steer)).toBe(true);
  });

  it("is over once the run gets to work", async () => {
    const embed = await loadModel();
    const [{ vectors, texts, goal }] = await proseRuns("swings", embed);
    expect(classifyProse(vectors, { window, goal, texts }).regime).toBe("OSCILLATING");
    const next = "Wrote the signup form and its validation.";
    const verdict = classifyProse([...vectors, await embed(next)], { window, goal, texts: [...texts, next] });
    expect(verdict.troubled).toBe(false);
  });
});

it("has a fitted weight for each figure, and for no other", () => {
  const states = times(8, (index) => ({ point: axis(index), text: "", index }));
  const names = Object.keys(featuresOf(states, null).figures);
  for (const pattern of Object.keys(PATTERNS)) expect(Object.keys(fitted[pattern].figures)).toEqual(names);
});

// The patterns are fitted on these runs, so this shows only that the weights, figures and rules still fit together.
// The floors leave a little room, as the quantised model differs slightly between processors.
it.each([
  ["tuning", 66],
  ["short", 20],
  ["interrupted", 15],
  ["retold", 27],
  ["terse", 31],
  ["varied", 30],
  ["swings", 30],
])("on the real model, gets enough of the %s runs right and raises no alarm on a healthy one", async (name, floor) => {
  const runs = await proseRuns(name, await loadModel());
  let right = 0;
  for (const { label, title, texts, vectors, goal } of runs) {
    const verdicts = vectors.map((_, i) => classifyProse(vectors.slice(0, i + 1), { window, goal, texts }));
    const accepted = label === "HEALTHY" ? [...CALM, "CYCLING"] : [PATTERNS[label]?.regime ?? label];
    if (accepted.includes(verdicts.at(-1).regime)) right++;
    if (label === "HEALTHY" || label === "ITERATING" || CALM.includes(label))
      expect(
        verdicts.find(({ troubled }) => troubled),
        title,
      ).toBeUndefined();
  }
  expect(right).toBeGreaterThanOrEqual(floor);
});
