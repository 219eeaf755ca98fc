// The release, as the real client installs it from a git remote. A local folder would hide a missing file.
import { existsSync, readdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { bash, claude, runSession, scriptedApi, validate } from "../support/client";
import { commitAll, gitRemote } from "../support/git-remote";
import { attractor, run } from "../support/run";
import { ROOT, scratchDir } from "../support/scratch";
import { inHome, inStore, listed, newMachine, PLUGIN_ID, read, snapshot, succeed, write } from "../support/setup";

const release = (...args) => run(process.execPath, [join(ROOT, "scripts/release.mjs"), ...args]);

let env = {};
let folder = "";
let url = "";
beforeEach(async () => {
  env = newMachine();
  env.PATH += delimiter + dirname(process.execPath);
  folder = scratchDir();
  expect(await release(folder)).toMatchObject({ code: 0 });
  url = await gitRemote(folder);
});

async function installFromMarketplace() {
  expect(await claude(["plugin", "marketplace", "add", `${url}#release`])).toMatchObject({ code: 0 });
  expect(await claude(["plugin", "install", PLUGIN_ID])).toMatchObject({ code: 0 });
}

/** A project with the settings that docs/install.md gives a team, trusted as the client would ask. */
function teamProject(variables = {}) {
  const cwd = scratchDir();
  const settings = JSON.parse(
    /```json\n(\{\s+"extraKnownMarketplaces"[^`]+)```/.exec(read(join(ROOT, "docs/install.md")))[1],
  );
  settings.extraKnownMarketplaces.attractorflow.source.url = url;
  Object.assign(settings.env, variables);
  write(join(cwd, ".claude/settings.json"), settings);
  write(inHome(".claude/.claude.json"), { projects: { [cwd]: { hasTrustDialogAccepted: true } } });
  // `claude -p` would otherwise not wait for the plugin.
  env.CLAUDE_CODE_SYNC_PLUGIN_INSTALL = "1";
  return cwd;
}

/** The model repeats a failing command until it is steered, and then runs the `last` commands. */
async function loop({ cwd = scratchDir(), last = [], variables = {} } = {}) {
  write(join(cwd, "test.sh"), "echo 'AssertionError: expected 401 to be 200'; echo 'Tests: 1 failed'; exit 1");
  const remaining = last.map(bash);
  const api = await scriptedApi(({ text, index }) => {
    if (/AttractorFlow: STUCK/.test(text)) return remaining.shift() ?? "Steered.";
    return index < 8 ? bash("sh test.sh") : "Never steered.";
  });
  const session = await runSession(api, "Make the login test pass", { cwd, env: { ...env, ...variables } });
  const hooks = session.events.filter(({ subtype }) => subtype === "hook_response");
  expect(hooks.filter(({ stderr }) => stderr)).toEqual([]);
  const calls = api.requests.at(-1).results;
  const batches = hooks.filter(({ hook_event }) => hook_event === "PostToolBatch");
  return { ...session, hooks, calls, hookRunsPerCall: batches.length / calls.length };
}

test("it steers at once, gives the agent `attractor`, and speaks once of the model", async () => {
  expect(await validate(folder)).toMatchObject({ code: 0 });
  await installFromMarketplace();
  const options = { last: ["attractor status"], variables: { ATTRACTORFLOW_CACHE: scratchDir(), HF_HUB_OFFLINE: "1" } };
  const ofModel = ({ hooks }) => hooks.filter(({ stdout }) => /systemMessage.*model.*attractor install/.test(stdout));
  const first = await loop(options);
  expect([first.result, first.calls.at(-1).text]).toEqual(["Steered.", expect.stringContaining("STUCK")]);
  expect([ofModel(first).length, ofModel(await loop(options)).length]).toEqual([1, 0]);
  expect(existsSync(inStore("errors.log"))).toBe(false);
});

test("`attractor install` from that copy or from the package keeps the marketplace, and adds the command", async () => {
  await installFromMarketplace();
  const before = read(inHome(".claude/settings.json"));
  const { calls } = await loop({ last: ["attractor install", "attractor doctor"] });
  expect(calls.at(-2).text).toContain("from its marketplace");
  expect(calls.at(-1)).toMatchObject({ isError: false, text: expect.not.stringMatching(/^(warn|fail)/m) });
  expect((await run(inHome(".local/bin/attractor"), ["doctor"], { env })).stdout).not.toMatch(/^(warn|fail)/m);
  await succeed(["install"], { env });
  expect([read(inHome(".claude/settings.json")), (await loop()).hookRunsPerCall]).toEqual([before, 1]);
  await succeed(["uninstall"], { env });
  expect([await listed(), existsSync(inStore("plugin"))]).toEqual([[], false]);
});

test("a team's settings turn it on, and it runs once beside the user's own copy", async () => {
  const cwd = teamProject();
  const team = read(join(cwd, ".claude/settings.json"));
  const first = await loop({ cwd, last: ["attractor mode", "attractor doctor"] });
  expect(first.calls.at(-2).text).toContain("ATTRACTORFLOW_DEFAULT_MODE");
  expect(first.calls.at(-1).isError).toBe(false);
  await succeed(["install"], { env, cwd });
  expect(await loop({ cwd })).toMatchObject({ result: "Steered.", hookRunsPerCall: 1 });
  expect(await succeed(["uninstall"], { env, cwd })).toContain("still turns the plugin on");
  expect(read(join(cwd, ".claude/settings.json"))).toBe(team);
});

test("a team's mode never overrides the user's off", async () => {
  const cwd = teamProject({ ATTRACTORFLOW_MODE: "halt" });
  await attractor(["mode", "off"]);
  expect(await loop({ cwd })).toMatchObject({ result: "Never steered.", hookRunsPerCall: 1 });
  expect(readdirSync(inStore())).toEqual(["config.json"]);
});

test("a release replaces an earlier one, and nothing else", async () => {
  const before = snapshot(folder);
  write(join(folder, "README.md"), "mine");
  write(join(folder, "dist/retired.js"), "older");
  write(join(folder, ".attractorflow-files"), `${before[".attractorflow-files"]}dist/retired.js\n`);
  expect(await release(folder)).toMatchObject({ code: 0 });
  expect(snapshot(folder)).toEqual({ ...before, "README.md": "mine" });
  expect(Object.keys(before).filter((name) => before[name].includes(ROOT))).toEqual([]);

  const other = scratchDir();
  write(join(other, "LICENSE"), "mine");
  commitAll(other);
  expect(await release(other)).toMatchObject({ code: 1, stderr: expect.stringContaining("not ours, such as LICENSE") });
  expect(await release()).toMatchObject({ code: 1, stderr: expect.stringContaining("give one folder") });
});
