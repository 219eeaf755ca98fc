import { existsSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { storeDir } from "../../src/files/paths";
import { repo } from "../support/repo";
import { attractor, attractorJson } from "../support/run";
import { playHooks, stuckRun, times } from "../support/runs";
import { ROOT } from "../support/scratch";

async function connect(cwd = process.env.HOME) {
  const client = new Client({ name: "test", version: "0" });
  const args = [join(ROOT, "dist/cli.js"), "mcp"];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env: process.env }));
  onTestFinished(() => client.close());
  async function ask(tool, input = {}) {
    const { isError, content } = await client.callTool({ name: `attractorflow_${tool}`, arguments: input });
    if (isError) throw new Error(content[0].text);
    return JSON.parse(content[0].text);
  }
  return { client, ask };
}

const record = (ask) =>
  Promise.all(times(4, () => ask("record_state", { state_text: "Retrying the build", goal_text: "Build it" })));

test("it lists the eight tools with their limits, and each answers as the CLI does", async () => {
  const cwd = repo({ a: "1" });
  const { client, ask } = await connect(cwd);
  const { tools } = await client.listTools();
  expect(Object.fromEntries(tools.map(({ name, inputSchema }) => [name, inputSchema.properties]))).toMatchObject({
    attractorflow_record_state: {
      state_text: { maxLength: 4000, description: expect.any(String) },
      goal_text: { maxLength: 2000 },
    },
    attractorflow_get_trajectory: { n_steps: { type: "integer", minimum: 1, maximum: 100, default: 20 } },
    attractorflow_inject_perturbation: { magnitude: { minimum: 0, maximum: 1, default: 0.5 } },
  });
  expect(tools).toHaveLength(8);
  expect((await record(ask)).map(({ steps }) => steps)).toEqual([1, 2, 3, 4]);
  const commands = {
    get_regime: "regime",
    get_lyapunov: "lyapunov",
    get_trajectory: "trajectory",
    get_basin_depth: "basin-depth",
    detect_bifurcation: "bifurcation",
  };
  for (const [tool, command] of Object.entries(commands))
    expect(await ask(tool)).toEqual(await attractorJson([command], { cwd }));
  expect((await ask("inject_perturbation")).text).not.toBe((await attractorJson(["perturb"], { cwd })).text);
  expect(await ask("checkpoint")).toMatchObject({ step: 4, files: 1 });
  expect((await client.callTool({ name: "attractorflow_get_regime" })).structuredContent?.regime).toBe("STUCK");
});

test("bad input gets its cause, and the server goes on", async () => {
  const { ask } = await connect();
  const refusals = [
    ["record_state", {}, "state_text"],
    ["record_state", { state_text: "x".repeat(4001) }, "at most 4000"],
    ["record_state", { state_text: "x", goal: "y" }, "the parameters are state_text, goal_text"],
    ["get_trajectory", { n_steps: 0 }, "from 1 to 100"],
    ["inject_perturbation", { magnitude: 2 }, "from 0 to 1"],
    ["get_regime", { agent_id: "nobody" }, 'no subagent "nobody"'],
  ];
  for (const [tool, input, cause] of refusals) await expect(ask(tool, input)).rejects.toThrow(cause);
  expect((await ask("get_regime")).steps).toBe(0);
});

test("with no session named it reads the project's latest, but keeps its own states apart", async () => {
  const { ask } = await connect();
  await playHooks(stuckRun(3));
  expect(await ask("get_regime")).toMatchObject({ sessionId: "s1", regime: "STUCK" });
  await ask("record_state", { state_text: "Something else" });
  await playHooks(stuckRun(0));
  expect((await ask("get_regime")).steps).toBe(1);
});

test.each([
  ["ATTRACTORFLOW_DISABLE_PERSISTENCE", "1"],
  ["ATTRACTORFLOW_MODE", "off"],
])("with %s=%s it works in memory", async (name, value) => {
  process.env[name] = value;
  const { ask } = await connect(repo({ a: "1" }));
  await record(ask);
  await ask("record_state", { state_text: "Helping", agent_id: "helper" });
  expect(await ask("get_regime")).toMatchObject({ regime: "STUCK", subagents: [{ agentId: "helper" }] });
  expect((await ask("checkpoint")).files).toBe(0);
  expect(existsSync(storeDir())).toBe(false);
});

test("it ends when its input does", async () => {
  expect(await attractor(["mcp"])).toEqual({ code: 0, stdout: "", stderr: "" });
});
