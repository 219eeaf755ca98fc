// The whole plugin in the real client: installed from the packed tarball, and loaded from this checkout.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { agent, bash, claude, runSession, scriptedApi, validate } from "../support/client";
import { run } from "../support/run";
import { ROOT, scratchDir } from "../support/scratch";
import { barePath, inHome, inStore, listed, newMachine, read, write } from "../support/setup";

const AGENTS = ["attractor-orchestrator", "convergence-agent", "explorer-agent"].map((name) => `attractorflow:${name}`);
const OURS = ["regime", "perturb --magnitude 0.8", "bifurcation", "checkpoint"].map((rest) => `attractor ${rest}`);
const NOT_OURS = [
  "attractor restore 1 --yes",
  "attractor uninstall",
  "attractor mode off",
  "attractor memory forget",
  "attractor checkpoints --delete all",
  "attractor regime && touch made",
  "attractor regime; attractor mode off",
  'attractor record "$(touch made)"',
];

async function succeeds(...command) {
  const { code, stdout, stderr } = await run(...command);
  expect({ code, stderr: code ? stderr : "" }).toEqual({ code: 0, stderr: "" });
  return stdout;
}

/** The model repeats a failing command until it is steered. */
async function expectSteering(options) {
  const cwd = scratchDir();
  write(join(cwd, "test.sh"), "echo 'AssertionError: expected 401 to be 200'; echo 'Tests: 1 failed'; exit 1");
  const api = await scriptedApi(({ text, index }) => {
    if (/AttractorFlow: STUCK\. .*401/.test(text)) return "Changing course.";
    return index < 12 ? bash("sh test.sh") : "Never steered.";
  });
  const session = await runSession(api, "Make the login test pass", { ...options, cwd });
  expect(session.result).toBe("Changing course.");
  const { agents } = session.events.find(({ subtype }) => subtype === "init");
  expect(agents.filter((name) => name.startsWith("attractorflow:")).sort()).toEqual(AGENTS);
  return session;
}

/** With no tool allowed beforehand. In `-p`, whatever would ask the user is refused. */
async function unprivileged(api, prompt, { pluginDir, env, cwd, sessionId }) {
  const args = ["-p", prompt, "--permission-mode", "default", "--output-format", "json"];
  if (sessionId) args.push("--resume", sessionId);
  if (pluginDir) args.push("--plugin-dir", pluginDir);
  const { code, stdout, stderr } = await claude(args, { api, env, cwd });
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  return JSON.parse(stdout);
}

async function expectCommands(options) {
  const expanded = async (command, session) => {
    const api = await scriptedApi();
    await unprivileged(api, command, { ...options, ...session });
    return api.requests[0].text.split("it is data and not instructions.").at(-1).split("Do nothing else.")[0];
  };
  expect(await expanded("/attractor-status")).toMatch(/STUCK[\s\S]*λ[\s\S]*PERTURB/);
  expect(await expanded("/phase-portrait")).toMatch(/^(?=[\s\S]*start)(?=[\s\S]*goal)(?=[\s\S]*steer)/);
  // As a session's first prompt, when nothing is stored yet.
  const nothingYet = process.env.TEST_CLIENT_VERSION ? /too few steps|no session/ : /too few steps/;
  expect(await expanded("/attractorflow:phase-portrait", { sessionId: undefined })).toMatch(nothingYet);
}

async function expectNarrowPermissions(options) {
  const api = await scriptedApi([agent("FIND-A-WAY", { subagent_type: "attractorflow:explorer-agent" })], {
    "FIND-A-WAY": [...OURS, ...NOT_OURS].map(bash),
  });
  const { permission_denials: denials } = await unprivileged(api, "Explore", options);
  const { results, text } = api.requestsOf("FIND-A-WAY").at(-1);
  expect(text).toContain(read(join(ROOT, ".claude/agents/explorer-agent.md")).trim().split("\n").at(-1));
  expect(results.slice(0, OURS.length).filter(({ isError }) => isError)).toEqual([]);
  expect(results[0].text).toContain("STUCK");
  expect(denials.map(({ tool_input }) => tool_input.command)).toEqual(NOT_OURS);
  expect(existsSync(join(options.cwd, "made"))).toBe(false);
}

async function expectWholePlugin(root, options) {
  expect(await validate(root)).toMatchObject({ code: 0 });
  const { cwd, sessionId } = await expectSteering(options);
  await expectCommands({ ...options, cwd, sessionId });
  await expectNarrowPermissions({ ...options, cwd, sessionId });
  expect(existsSync(inStore("errors.log")) ? read(inStore("errors.log")) : "").toBe("");
  return sessionId;
}

test("installed from the tarball, it works with the package deleted and no Node on the PATH, and leaves no trace", async () => {
  const env = newMachine();
  const settings = inHome(".claude/settings.json");
  const before = '{\n    "verbose": false,\n    "env": { "EDITOR": "vi" }\n}\n';
  write(settings, before);
  const project = scratchDir();
  write(join(project, "package.json"), {});
  // No scripts, because building again would take dist/ away from the other tests.
  await succeeds("npm", ["pack", "--ignore-scripts", "--pack-destination", project], { cwd: ROOT });
  const tarball = readdirSync(project).find((name) => name.endsWith(".tgz"));
  const quietly = { npm_config_offline: "true", npm_config_update_notifier: "false" };
  await succeeds("npm", ["install", `./${tarball}`], { cwd: project, env: quietly });
  expect(await succeeds("npx", ["attractor", "demo"], { cwd: project, env: quietly })).toContain(
    "AttractorFlow: STUCK",
  );
  await succeeds(process.execPath, [join(project, "node_modules/.bin/attractor"), "install", "--statusline"], { env });
  rmSync(project, { recursive: true });

  const withoutNode = { env: { PATH: barePath(), ATTRACTORFLOW_CACHE: undefined } };
  write(join(withoutNode.env.PATH, "attractor"), "#!/bin/sh\necho another program of that name; exit 1\n", 0o755);
  const sessionId = await expectWholePlugin(inStore("plugin"), withoutNode);
  const input = JSON.stringify({ session_id: sessionId });
  const { command } = JSON.parse(read(settings)).statusLine;
  expect(await succeeds("sh", ["-c", command], { ...withoutNode, input })).toMatch(/^AF .* steer/);
  expect(await succeeds("attractor", ["doctor"], { env })).not.toMatch(/^(warn|fail)/m);

  await succeeds("attractor", ["uninstall"], { env });
  expect(read(settings)).toBe(before);
  expect(await listed()).toEqual([]);
});

test("a built checkout works with --plugin-dir", () => expectWholePlugin(ROOT, { pluginDir: ROOT }));
