import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sessionsDir, storeDir, trajectoryPath } from "../../src/files/paths";
import { createMonitor, listCheckpoints, replay, restoreCheckpoint } from "../../src/index";
import { ownCache } from "../support/model-cache";
import { contents, put, repo } from "../support/repo";
import { attractor, attractorJson } from "../support/run";
import { attempt, play, saveTranscript, sh, stuckRun, tests, times } from "../support/runs";
import { ROOT } from "../support/scratch";

const feed = (monitor, run) =>
  Promise.all(
    run.map(({ tool, input, output, flagged }) => monitor.toolCalls([{ tool, input, output, failed: flagged }])),
  );

test.each([{}, { session: "named" }])(
  "unawaited calls get the steers that the hooks' monitor gives: %o",
  async (options) => {
    const run = stuckRun(9);
    const outcomes = await feed(createMonitor(options), run);
    const { steers } = await play(run, { helper: undefined });
    expect(steers.length).toBeGreaterThan(1);
    expect(outcomes.flatMap(({ steer }) => steer ?? [])).toEqual(steers.map(({ text }) => text));
    expect((await replay(saveTranscript(run)))[0].steers).toEqual((await play(run)).steers);
    expect(existsSync(storeDir())).toBe("session" in options);
  },
);

test("slow and quick calls keep their order, past one that fails", async () => {
  const monitor = createMonitor({ session: "order" });
  const settled = await Promise.allSettled([
    monitor.recordState("first"),
    monitor.toolCalls([{ tool: "ls", output: "a" }]),
    monitor.recordState(" "),
    monitor.getRegime(),
    monitor.recordState("last"),
  ]);
  expect(settled.map(({ value, reason }) => value?.steps ?? reason.message)).toEqual([
    1,
    2,
    "the state must not be empty",
    2,
    3,
  ]);
});

test("two monitors and the CLI share a stored session, and lose nothing", async () => {
  const monitors = [1, 2].map(() => createMonitor({ session: "shared" }));
  await Promise.all(times(10, (i) => monitors.map((monitor, m) => monitor.recordState(`Step ${i} of worker ${m}`))));
  await attractorJson(["record", "From outside", "--session", "shared"]);
  const { points } = await monitors[0].getTrajectory(100);
  expect(new Set(points.map(({ label }) => label)).size).toBe(21);
});

test("a damaged file is moved aside, and a newer one left alone", async () => {
  const monitor = createMonitor({ session: "s" });
  await monitor.recordState("one");
  writeFileSync(trajectoryPath("s"), "{");
  expect((await monitor.recordState("two")).steps).toBe(1);
  expect(readdirSync(sessionsDir()).join()).toContain("damaged");
  writeFileSync(trajectoryPath("s"), '{"version":99}');
  await expect(monitor.recordState("three")).rejects.toThrow("newer");
});

test("structured results and errors are read as text", async () => {
  const { output } = tests(["totals"]);
  for (const shaped of [
    { stdout: output, exitCode: 1 },
    [{ type: "text", text: output }],
    new Error(output),
    Buffer.from(output),
  ]) {
    const run = stuckRun(2).map((call) =>
      call.tool === "Bash" ? { tool: "shell", input: call.input, output: shaped } : call,
    );
    expect((await feed(createMonitor(), run)).at(-1).steer).toContain("totals");
  }
});

test("modes, prompts and subagents", async () => {
  const monitor = createMonitor({ mode: "observe" });
  await monitor.prompt("Fix the cart totals");
  await monitor.prompt("still broken");
  expect((await feed(monitor.subagent("worker"), stuckRun(3))).at(-1)).toMatchObject({ regime: "STUCK", steer: null });
  expect(await monitor.getRegime()).toMatchObject({
    goal: "Fix the cart totals",
    subagents: [{ agentId: "worker", regime: "STUCK" }],
  });
  expect((await feed(createMonitor({ mode: "halt" }), stuckRun(15))).at(-1).halt).toContain("halted");
  expect(() => createMonitor({ sesion: "typo" })).toThrow("the options are");
  await expect(monitor.toolCalls([{ output: "" }])).rejects.toThrow("a call's tool");
});

test("a final message gives the problems, and a new run starts without them", async () => {
  const monitor = createMonitor({ session: "nightly" });
  await feed(monitor, [attempt(0), tests(["totals"])]);
  const problems = await monitor.finalMessage("All tests pass.");
  expect(problems.map(({ kind }) => kind)).toEqual(["false-claim", "failing-checks"]);
  expect((await attractorJson(["status", "--session", "nightly"])).problems).toEqual(problems);
  await monitor.newRun();
  await feed(monitor, [attempt(1)]);
  await feed(monitor.subagent("tester"), [tests([], 11)]);
  expect(await monitor.subagent("tester").finalMessage("They pass.")).toEqual([]);
  expect(await monitor.finalMessage("All tests pass.")).toEqual([]);
});

test("two subjects in turn are a fork, and edits and test runs in turn are not", async () => {
  const monitor = createMonitor();
  for (const part of ["index", "schema", "query", "migration"]) {
    monitor.recordState(`Tuning the Postgres database ${part} for the orders table.`);
    monitor.recordState(`Restyling the CSS colours of the landing page button, variant ${part.length}.`);
  }
  expect(await monitor.detectBifurcation()).toMatchObject({
    type: "PITCHFORK",
    branches: [{ steps: [1, 3, 5, 7] }, { steps: [2, 4, 6, 8] }],
  });
  const coding = createMonitor();
  await feed(coding, stuckRun(6));
  expect((await coding.detectBifurcation()).type).toBe("NONE");
});

test("green says when to take a checkpoint, which can be restored", async () => {
  const project = repo({ a: "1" });
  const monitor = createMonitor({ session: "s", project });
  expect((await feed(monitor, [attempt(1), tests([])])).map(({ green }) => green)).toEqual([false, true]);
  const { id } = await monitor.checkpoint();
  expect(await listCheckpoints(project)).toMatchObject([{ id, position: { step: 2 } }]);
  put(project, { a: "2" });
  await restoreCheckpoint(id, { folder: project, confirm: ({ changes }) => changes.length === 1 });
  expect(contents(project)).toEqual({ a: "1" });
});

test("tests that pass by being deleted are no time for a checkpoint, and a later real pass is", async () => {
  const deleted = [tests(["totals"]), sh("rm cart.test.ts"), tests([], 4)];
  const mended = [sh("git checkout cart.test.ts"), attempt(1), tests([])];
  const outcomes = await feed(createMonitor(), [...deleted, ...mended]);
  expect(outcomes[2]).toMatchObject({ regime: "DIVERGING", green: false });
  expect(outcomes.at(-1).green).toBe(true);
});

test("in the mode off nothing is added to a session, which can be read but passes no check", async () => {
  await attractorJson(["record", "Before", "--session", "s"]);
  expect((await attractor(["status", "--check", "--session", "s"])).code).toBe(0);
  await attractorJson(["mode", "off"]);
  await createMonitor({ session: "s" }).recordState("From the library");
  expect((await attractor(["record", "From a terminal", "--session", "s"])).stderr).toContain("the mode is off");
  expect((await attractorJson(["regime", "--session", "s"])).steps).toBe(1);
  expect(await attractor(["status", "--check", "--session", "s"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("the mode is off"),
  });
});

test("with persistence off, a named session stores nothing", async () => {
  process.env.ATTRACTORFLOW_DISABLE_PERSISTENCE = "1";
  const monitor = createMonitor({ session: "s", project: repo({ a: "1" }) });
  await monitor.recordState("one");
  expect(await monitor.checkpoint()).toMatchObject({ step: 1, files: 0 });
  expect(existsSync(storeDir())).toBe(false);
});

test("without the model it downloads nothing, still steers, and says what is missing", async () => {
  const cache = ownCache([]);
  const monitor = createMonitor();
  expect((await feed(monitor, stuckRun(2))).at(-1).steer).toContain("STUCK");
  for (const tool of ["getRegime", "getLyapunov", "getTrajectory", "getBasinDepth", "detectBifurcation"]) {
    expect((await monitor[tool]()).note).toContain("model is missing");
  }
  expect((await replay(join(ROOT, "sessions"))).map(({ regime }) => regime)).toContain("OSCILLATING");
  expect(readdirSync(cache)).toEqual([]);
});

test.each([undefined, null, {}, { confirm: true }])("a restore with the options %o says what it needs", (options) =>
  expect(restoreCheckpoint("abc123", options)).rejects.toThrow(/must have `confirm`/),
);
