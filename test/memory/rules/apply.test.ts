import fc from "fast-check";
import { expect, test } from "vitest";
import { applyUpdate } from "../../../src/memory/rules/apply";
import { consolidationDue, keywordHistory } from "../../../src/memory/rules/keywords";
import { reportOf } from "../../../src/memory/rules/measures";
import { emptyState } from "../../../src/memory/rules/state";
import { stateSchema } from "../../../src/memory/stores/format";
import { DAY_MS } from "../../../src/text/time";
import { raise, seeded, seedsOf } from "../../support/memory";

const three = () => seeded("Research", "Systems", "Creative");
const weights = (state) => state.basins.map(({ weight }) => weight);
const total = (state) => weights(state).reduce((sum, weight) => sum + weight, 0);
const repeat = (state, times, update) =>
  Array.from({ length: times }).reduce((next) => applyUpdate(next, update), state);
const words = (prefix, n) => Array.from({ length: n }, (_, i) => `${prefix}${i}`);

test("three updates give the weights and entropy of the worked example", () => {
  const both = { basin_updates: [...raise("systems", 0.15).basin_updates, ...raise("research").basin_updates] };
  let state = three();
  for (const [update, expected, entropy] of [
    [raise("systems", 0.2), [0.286, 0.478, 0.286], 0.970984],
    [both, [0.30456, 0.53688, 0.20856], 0.931192],
    [raise("systems", 0.2), [0.242378, 0.657405, 0.150218], 0.828106],
  ]) {
    state = applyUpdate(state, update);
    expect(weights(state)).toEqual(expected.map((weight) => expect.closeTo(weight, 5)));
    expect(reportOf(state).entropy).toBeCloseTo(entropy, 5);
    expect(reportOf(state).meta).toMatchObject({ recentTrajectory: "converging", dominantBasin: "systems" });
  }
});

test("a direct caller's delta is clamped, and an id listed twice counts once", () => {
  const once = applyUpdate(three(), raise("systems", 0.3));
  expect(applyUpdate(three(), raise("systems", 50))).toEqual(once);
  expect(applyUpdate(three(), { basin_updates: Array(3).fill({ id: "systems", weight_delta: 0.3 }) })).toEqual(once);
});

test("what a bound cuts off goes to the others, and the report says who is at one", () => {
  const state = repeat(seeded(..."ABCDEF"), 60, raise("a", 0.3));
  expect(total(state)).toBeCloseTo(2.1, 9);
  expect(reportOf(state)).toMatchObject({ atCeiling: 1, atFloor: 0, spread: expect.closeTo(0.75, 1) });
  expect(reportOf(repeat(three(), 9, raise("systems", -0.3))).atFloor).toBe(1);
});

test("freshly seeded basins are active, and a neglected one goes dormant", () => {
  const active = (state) => reportOf(state).basins.map((basin) => basin.active);
  expect(active(three())).toEqual([true, true, true]);
  expect(active(repeat(three(), 8, raise("systems")))).toEqual([false, true, false]);
});

test("the trend looks past the last step", () => {
  const trend = (state) => reportOf(state).meta.recentTrajectory;
  const rising = repeat(three(), 3, raise("systems"));
  expect(trend(applyUpdate(rising, {}))).toBe("converging");
  expect(trend(repeat(rising, 6, {}))).toBe("stable");
  const swing = (size) =>
    [1, -1, 1, -1, 1, -1].reduce(
      (state, sign) => {
        const basin_updates = [...raise("a", sign * size).basin_updates, ...raise("b", -sign * size).basin_updates];
        return applyUpdate(state, { basin_updates });
      },
      seeded("A", "B"),
    );
  expect([trend(swing(0.12)), trend(swing(0.25))]).toEqual(["diverging", "restructuring"]);
});

test("weights, connections and patterns fade with elapsed time", () => {
  const themes = { new_connections: [{ from: "systems", to: "research" }], emerging_patterns: ["Gardening"] };
  const state = applyUpdate(three(), { ...raise("systems", 0.3), ...themes });
  const [soon, late] = [1, 180].map((days) => applyUpdate(state, raise("creative", 0.01), { at: days * DAY_MS }));
  expect([soon.connections.length, soon.patterns.length, late.connections, late.patterns]).toEqual([1, 1, [], []]);
  expect(late.basins[1].weight - 0.35).toBeLessThan((soon.basins[1].weight - 0.35) / 3);
  expect(reportOf(late).basins.map(({ active }) => active)).toEqual([false, false, true]);
});

test("time alone makes no basin rise or fall", () => {
  let state = applyUpdate(three(), raise("systems", 0.3));
  for (const days of [0, 0, 0, 0, 0, 180]) state = applyUpdate(state, {}, { at: days * DAY_MS });
  expect(reportOf(state).basins.map(({ direction }) => direction)).toEqual(["steady", "steady", "steady"]);
});

test("a connection keeps its reason, may reach the same update's new basin, and never joins a basin to itself", () => {
  const state = applyUpdate(three(), {
    new_basin: { label: "Home Lab", description: "", keywords: [] },
    new_connections: [
      { from: "systems", to: "Home Lab", reason: "same servers" },
      { from: "home-lab", to: "systems" },
      { from: "systems", to: "systems" },
      { from: "systems", to: "nowhere" },
    ],
    phase_shift: true,
  });
  expect(state.connections).toMatchObject([{ reason: "same servers" }]);
  expect(state).toMatchObject({
    phase: 2,
    basins: [{}, {}, {}, { id: "home-lab", weight: 0.25, conversationCount: 1 }],
  });
  expect(applyUpdate(state, { remove_basins: [{ id: "home-lab" }] }).connections).toEqual([]);
});

test("a pattern's recurrences are counted, and it goes when it becomes a basin", () => {
  const state = [["Gardening"], ["Chess"], ["gardening"]].reduce(
    (next, emerging_patterns) => applyUpdate(next, { emerging_patterns }),
    three(),
  );
  expect(state.patterns).toMatchObject([{ text: "Gardening", count: 2 }, { text: "Chess" }]);
  expect(reportOf(applyUpdate(state, { new_basin: seedsOf("Gardening")[0] })).emerging).toEqual(["Chess"]);
});

test("every label gets an id of its own", () => {
  const ids = seeded("C++", "C#", "日本語", "Über-Äpfel!", "🎸", "🥁").basins.map(({ id }) => id);
  expect(ids.slice(0, 4)).toEqual(["c", "c-2", "日本語", "über-äpfel"]);
  expect(new Set(ids).size).toBe(6);
  expect(ids).not.toContain("");
});

test("keywords overflow twice before a consolidation, which still sees the evicted and founding ones", () => {
  let state = applyUpdate(emptyState(), { add_basins: [{ label: "A", description: "", keywords: ["Root"] }] });
  const change = (more) => {
    state = applyUpdate(state, raise("a", 0, more));
    return state.basins[0];
  };
  change({ new_keywords: words("a", 9) });
  expect(change({ new_keywords: ["swap", "ROOT"], remove_keywords: ["A0"] })).toMatchObject({ capHits: 0 });
  expect(consolidationDue(change({ new_keywords: words("b", 3) }))).toBe(false);
  const full = change({ new_keywords: words("c", 10) });
  expect(consolidationDue(full)).toBe(true);
  expect(full.keywords).toEqual(["Root", ...words("c", 10).slice(1)]);
  expect(keywordHistory(full)).toEqual(expect.arrayContaining(["Root", "a1", "b0", "c0"]));

  const consolidate = (keywords) => applyUpdate(state, { consolidations: [{ id: "a", keywords }] }, { kind: "edit" });
  expect(consolidate([])).toEqual(state);
  state = consolidate(words("k", 7));
  expect(state.basins[0]).toMatchObject({ keywords: words("k", 5), capHits: 0, consolidationCount: 1 });
  expect(change({ new_keywords: words("d", 10) }).keywords.slice(0, 5)).toEqual(words("k", 5));
});

test("the bounds hold over thousands of hostile updates, and the input is never changed", () => {
  const name = fc.oneof(fc.constantFrom("a", "b", "c", "d", "__proto__", "</x>\n"), fc.string({ unit: "binary" }));
  const or = (arbitrary) => fc.oneof({ weight: 6, arbitrary }, fc.anything({ maxDepth: 1 }));
  const listOf = (fields, maxLength = 4) => or(fc.array(or(fc.record(fields)), { maxLength }));
  const list = or(fc.array(or(name), { maxLength: 14 }));
  const seed = { label: or(name), description: or(fc.string({ maxLength: 900, size: "max" })), keywords: list };
  const update = fc.record(
    {
      basin_updates: listOf({ id: name, weight_delta: or(fc.double()), new_keywords: list, remove_keywords: list }),
      new_connections: listOf({ from: name, to: name, reason: or(name) }),
      emerging_patterns: list,
      new_basin: or(fc.record(seed)),
      phase_shift: or(fc.boolean()),
      add_basins: listOf(seed, 1),
      remove_basins: listOf({ id: name, into: name }, 1),
      consolidations: listOf({ id: name, keywords: list }, 1),
    },
    { requiredKeys: [] },
  );
  const step = fc.tuple(
    or(update),
    fc.oneof(
      fc.nat(400).map((days) => days * DAY_MS),
      fc.double(),
    ),
  );
  const holds = (steps) => {
    let state = seeded(..."ABC");
    for (const [change, at] of steps) {
      const [before, text] = [state, JSON.stringify(state)];
      state = applyUpdate(state, change, { at });
      expect(JSON.stringify(before)).toBe(text);
      const ids = state.basins.map(({ id }) => id);
      expect(stateSchema.parse(JSON.parse(JSON.stringify(state)))).toEqual(state);
      expect(total(state)).toBeCloseTo(0.35 * ids.length, 8);
      expect(new Set(ids).size).toBe(ids.length);
      expect(state.patterns.length).toBeLessThanOrEqual(5);
      expect(state.connections.every(({ from, to }) => from !== to && ids.includes(from) && ids.includes(to))).toBe(
        true,
      );
      const isBounded = ({ weight, keywords, trajectory, label, description }) =>
        weight >= 0.05 &&
        weight <= 1 &&
        keywords.length <= 10 &&
        trajectory.length <= 20 &&
        description.length <= 300 &&
        !/\n|<\//.test(label);
      expect(state.basins.filter((basin) => !isBounded(basin))).toEqual([]);
      expect(reportOf(state).entropy).toSatisfy((entropy) => entropy >= 0 && entropy <= 1);
    }
  };
  fc.assert(fc.property(fc.array(step, { minLength: 40, maxLength: 40 }), holds), { seed: 1, numRuns: 75 });
});
