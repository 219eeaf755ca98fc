import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { loadModel } from "../../src/embedding/model";
import { bifurcationOf, findFork } from "../../src/geometry/bifurcation";
import { createMonitor } from "../../src/library/monitor";
import { proseRuns } from "../support/prose-runs";
import { anyTrajectory, axis, near, numbersIn, orbit, times } from "../support/trajectories";

const edits = (vectors) => vectors.map((vector) => ({ vector, kind: "edit", label: "src/a.ts" }));

describe("in tool calls", () => {
  it("finds two groups of edits that take turns, and names each by its most typical step", () => {
    const vectors = orbit(2, 12, 0.5).with(4, axis(0)).with(9, axis(1));
    expect(findFork(edits(vectors))).toEqual([
      { steps: [0, 2, 4, 6, 8, 10], typical: 4 },
      { steps: [1, 3, 5, 7, 9, 11], typical: 9 },
    ]);
  });

  it("numbers the branches within all the steps given", () => {
    expect(findFork(edits(orbit(2, 100)))[1].steps.at(-1)).toBe(99);
  });

  it.each([
    ["one phase after another", edits(times(12, (i) => near(axis(i < 6 ? 0 : 1), 0.5, i)))],
    [
      "turns that ended long ago",
      [...edits(orbit(2, 10)), ...times(14, () => ({ vector: axis(5), kind: "run", label: "make" }))],
    ],
    ["edits and test runs", edits(orbit(2, 12, 0.3)).map((step, i) => (i % 2 ? { ...step, kind: "run" } : step))],
    [
      "code and its tests",
      edits(orbit(2, 12, 0.3)).map((step, i) => (i % 2 ? { ...step, label: "src/a.test.ts" } : step)),
    ],
    ["one cloud", edits(times(20, (i) => near(axis(0), 0.8, i)))],
    ["unrelated points", edits(times(20, axis))],
    ["one stray point", edits([...times(12, (i) => near(axis(0), 0.2, i)), axis(1)])],
    ["two wordings of one thing", edits(times(12, (i) => near(axis(0), 0.2, i % 2)))],
    ["identical points", edits(Array(12).fill(axis(0)))],
    ["no points", []],
    ["two points", edits(times(2, axis))],
  ])("finds no fork in %s", (_, steps) => {
    const { fork, proximity } = bifurcationOf(steps);
    expect(fork).toBeNull();
    expect(proximity).toBeLessThan(1);
  });

  it("finds two designs that are built in turn, through the test runs between them", async () => {
    const designs = {
      "src/auth/jwt.ts": [
        "jwt.sign({ sub: user.id }, secret)",
        "jwt.verify(token, secret)",
        "jwt.decode(token)",
        "jwt.sign(claims, key)",
      ],
      "src/auth/session.ts": [
        "req.session.userId = id",
        "new SessionStore(redis)",
        "session.destroy()",
        "session.touch(maxAge)",
      ],
    };
    const monitor = createMonitor();
    for (let round = 0; round < 4; round++)
      for (const [file_path, lines] of Object.entries(designs)) {
        await monitor.toolCalls([
          { tool: "Edit", input: { file_path, old_string: "", new_string: lines[round] }, output: "ok" },
        ]);
        await monitor.toolCalls([
          { tool: "Bash", input: { command: "npm test" }, output: `Tests: ${round + 1} passed` },
        ]);
      }
    expect(await monitor.detectBifurcation()).toMatchObject({
      type: "PITCHFORK",
      branches: [
        { steps: [1, 5, 9, 13], typical: expect.stringContaining("jwt.ts") },
        { steps: [3, 7, 11, 15], typical: expect.stringContaining("session.ts") },
      ],
    });
  });
});

describe("in prose", () => {
  const forkIn = ({ vectors, texts }) => findFork(vectors.map((vector, i) => ({ vector, label: texts[i] })));

  // The limits leave a little room, as the quantised model differs slightly between processors.
  it("finds most forks, and few in phases, abandoned approaches or test-first work", async () => {
    const forked = (await proseRuns("forks", await loadModel())).filter(forkIn).map(({ label }) => label);
    expect(forked.filter((label) => label === "FORK").length).toBeGreaterThanOrEqual(13);
    expect(forked.filter((label) => label === "NONE").length).toBeLessThanOrEqual(1);
  });

  it("names each branch by a state about its approach", async () => {
    const [run] = await proseRuns("forks", await loadModel());
    const names = forkIn(run).map(({ typical }) => run.texts[typical]);
    expect(names).toEqual([expect.stringContaining("JWT"), expect.stringMatching(/session/i)]);
  });
});

it.each(["state", "edit"])("is finite and repeatable on any trajectory of the kind %s", (kind) => {
  const property = fc.property(anyTrajectory, (vectors) => {
    const steps = vectors.map((vector) => ({ vector, kind, label: "" }));
    const result = bifurcationOf(steps);
    expect(numbersIn(result).every(Number.isFinite)).toBe(true);
    expect(bifurcationOf(steps)).toEqual(result);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
