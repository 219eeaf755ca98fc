import { expect, test } from "vitest";
import { ownCache } from "../support/model-cache";
import { attractor, attractorJson } from "../support/run";
import { playHooks, read, stuckRun } from "../support/runs";
import { scratchDir } from "../support/scratch";
import { serve } from "../support/serve";

const STATE = "Trying to fix the null pointer error in the login handler.";

test("states from arguments and from standard input make a run that every tool then finds", async () => {
  const cwd = scratchDir();
  await attractorJson(["record", STATE, "--goal", "Fix the login test"], { cwd });
  await attractorJson(["record", ...STATE.split(" ")], { cwd });
  await attractorJson(["record", "-"], { cwd, input: STATE });
  const last = await attractorJson(["record"], { cwd, input: `\ufeff${STATE}\r\n` });
  expect(last).toMatchObject({ regime: "STUCK", steps: 4 });
  expect(await attractorJson(["regime"], { cwd })).toMatchObject({
    regime: "STUCK",
    goal: "Fix the login test",
    lambda: 0,
  });

  const expected = {
    regime: /STUCK.*λ 0\.000[\s\S]*Action: PERTURB/,
    lyapunov: /λ 0\.000, not rising/,
    trajectory: /4 .*STUCK.*Trying to fix/,
    "basin-depth": /Depth 1\.000 \(deep\)/,
    bifurcation: /^NONE/,
    perturb: /STUCK[\s\S]*null\spointer/,
    checkpoint: /marks step 4/,
  };
  for (const [command, text] of Object.entries(expected))
    expect((await attractor([command], { cwd })).stdout).toMatch(text);
  expect((await attractorJson(["regime"], { cwd: scratchDir() })).steps).toBe(0);
});

test("a state reaches a client's session only if that is named", async () => {
  await playHooks([read("a", "1")]);
  expect((await attractorJson(["record", STATE])).sessionId).toMatch(/^manual-/);
  expect((await attractorJson(["regime", "--session", "s1"])).steps).toBe(1);
  const inClient = { env: { CLAUDE_CODE_SESSION_ID: "s1" } };
  expect(await attractorJson(["record", STATE], inClient)).toMatchObject({ sessionId: "s1", steps: 2 });
});

test("regime lists the subagents, and --agent asks about one, embedding its steps first", async () => {
  await playHooks(stuckRun(3), { agent_id: "a1", agent_type: "worker" });
  const ask = (...args) => attractorJson([...args, "--session", "s1"]);
  expect(await ask("regime")).toMatchObject({
    regime: "UNKNOWN",
    subagents: [{ agentId: "a1", agentType: "worker", regime: "STUCK", action: "PERTURB" }],
  });
  expect(await ask("lyapunov", "--agent", "a1")).toMatchObject({ troubled: true, lambda: expect.any(Number) });
  expect((await ask("trajectory", "--agent", "a1", "-n", "2")).points).toMatchObject([{ step: 6 }, { step: 7 }]);
  expect((await attractor(["perturb", "--session", "s1", "--agent", "a2"])).stderr).toContain(
    'no subagent "a2"; it has a1',
  );
});

test.each([
  [["record", "x".repeat(4001)], "at most 4000"],
  [["record"], "must not be empty"],
  [["record", "x", "--goal", "x".repeat(2001)], "at most 2000"],
  [["trajectory", "-n", "101"], "from 1 to 100"],
  [["trajectory", "-n", "1.5"], "whole number"],
  [["perturb", "-m", "much"], "from 0 to 1"],
  [["regime", "--session", "nope"], 'no session "nope"'],
])("bad input %# is refused with its cause, and records nothing", async (args, cause) => {
  expect(await attractor(args)).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining(cause) });
  expect(await attractorJson(["sessions"])).toEqual([]);
});

test("when the model cannot be fetched, the evidence is still reported, and the geometry says why not", async () => {
  ownCache([]);
  await playHooks(stuckRun(3));
  const url = await serve((_, response) => response.writeHead(404).end());
  const env = { HF_ENDPOINT: url, npm_config_registry: url };
  expect(await attractorJson(["regime"], { env })).toMatchObject({ regime: "STUCK", lambda: null });
  expect((await attractor(["basin-depth"], { env })).stdout).toContain("model is missing");
});
