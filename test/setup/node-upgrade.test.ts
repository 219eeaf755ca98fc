// The installed hooks, after a version manager has deleted the Node that installed them.
import { existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { bash, runSession, scriptedApi } from "../support/client";
import { run } from "../support/run";
import { scratchDir } from "../support/scratch";
import { barePath, inHome, inStore, newMachine, read, succeed, write } from "../support/setup";

let env = {};

function addNode(path) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(process.execPath, path);
}

beforeEach(async () => {
  env = newMachine();
  for (const name of Object.keys(process.env).filter((name) => /^(NVM|MISE|VOLTA|FNM|ASDF|NODENV|XDG)_/.test(name))) {
    env[name] = undefined;
  }
  const old = inHome(".nvm/versions/node/v20.19.0/bin");
  addNode(join(old, "node"));
  await succeed(["install"], { env: { ...env, PATH: `${old}${delimiter}${env.PATH}` } });
  rmSync(inHome(".nvm"), { recursive: true });
  // This machine's own Node must not come to the rescue.
  const script = inStore("plugin/hooks/launch.sh");
  write(script, read(script).replace(/\/opt\/homebrew\/bin\/node.*;/, ";"));
});

function step(variables) {
  const { command, args } = JSON.parse(read(inStore("plugin/hooks/hooks.json"))).hooks.PostToolBatch[0].hooks[0];
  const tool_calls = [{ tool_use_id: crypto.randomUUID(), tool_name: "Bash", tool_input: { command: "ls" } }];
  const input = JSON.stringify({ hook_event_name: "PostToolBatch", session_id: "s", tool_calls });
  return run(command, args, { input, env: { ...env, ...variables } });
}
const SILENT = { code: 0, stdout: "", stderr: "" };
const stepsRecorded = () => JSON.parse(read(inStore("sessions/s.json"))).total;

test.each([
  ".nvm/versions/node/v22.1.0/bin/node",
  ".local/share/mise/installs/node/22.1.0/bin/node",
  ".volta/tools/image/node/22.1.0/bin/node",
  ".local/bin/node",
])("hooks and the command go on with %s", async (path) => {
  addNode(inHome(path));
  expect([await step(), await step()]).toEqual([SILENT, SILENT]);
  expect(stepsRecorded()).toBe(2);
  expect((await run(inHome(".local/bin/attractor"), ["doctor"], { env })).stdout).toMatch(/ok +node.*\n *ok +steering/);
});

test("a Node that is too old, broken, or the project's own is passed over, and the search is made once", async () => {
  const log = join(scratchDir(), "asked");
  const fake = (path, body) => write(path, `#!/bin/sh\necho ${body.name} >> ${log}\n${body.run}\n`, 0o755);
  const [old, broken, project] = [scratchDir(), scratchDir(), join(scratchDir(), "node_modules/.bin")];
  const asVersion18 = `Object.defineProperty(process.versions, 'node', { value: '18.20.0' });`;
  fake(join(old, "node"), { name: "old", run: `exec ${process.execPath} -e "${asVersion18} $2"` });
  fake(join(broken, "node"), { name: "broken", run: "echo 'no version is set' >&2; exit 1" });
  for (const folder of [project, inHome()]) fake(join(folder, "node"), { name: "project", run: "" });
  addNode(inHome(".nvm/versions/node/v22.1.0/bin/node"));
  const PATH = [".", "", project, old, broken, env.PATH].join(delimiter);
  expect([await step({ PATH }), await step({ PATH })]).toEqual([SILENT, SILENT]);
  expect([stepsRecorded(), read(log)]).toEqual([2, "old\nbroken\n"]);
});

test("with no Node at all, the real client shows one message and no failure, and a new Node is picked up", async () => {
  const api = await scriptedApi([bash("echo one"), bash("exit 1"), "Done."]);
  const { events } = await runSession(api, "Go", { env: { ...env, PATH: barePath() } });
  const responses = events.filter(({ subtype }) => subtype === "hook_response");
  expect(responses.length).toBeGreaterThan(5);
  expect(responses.filter(({ exit_code, stderr }) => exit_code || stderr)).toEqual([]);
  expect(responses.flatMap(({ stdout }) => stdout || [])).toEqual([expect.stringContaining("found no Node")]);
  expect(await step()).toEqual(SILENT);
  const command = await run(inHome(".local/bin/attractor"), ["status"], { env });
  expect(command).toMatchObject({ code: 127, stderr: expect.stringContaining("found no Node") });

  addNode(inHome(".local/bin/node"));
  expect([await step(), stepsRecorded()]).toEqual([SILENT, 1]);
  await succeed(["uninstall"], { env });
  expect(existsSync(inStore("plugin"))).toBe(false);
});
