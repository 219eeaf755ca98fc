// `install --client codex`, `doctor` and `uninstall`, beside the real Codex.
import { existsSync, lstatSync, rmSync, symlinkSync } from "node:fs";
import { delimiter } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { CLIENT_NAMES } from "../../src/setup/client-names";
import { INSTALLERS } from "../../src/setup/installers";
import { CLIENT_DIR } from "../support/client";
import { codexMachine } from "../support/codex";
import { shell } from "../support/responses-api.mjs";
import { attractor } from "../support/run";
import { barePath, inHome, inStore, PLUGIN_ID, read, snapshot, succeed, write } from "../support/setup";

let machine = {};
beforeEach(async () => {
  machine = await codexMachine();
});

const command = (...args) => succeed(args, { env: machine.env });
const install = () => command("install", "--client", "codex");
const hooksFile = () => inHome(".codex/hooks.json");

/** Each row that is not ok. */
async function doctor() {
  const { checks } = JSON.parse((await attractor(["doctor", "--json"], { env: machine.env })).stdout);
  return checks
    .filter(({ status }) => status !== "ok")
    .map(({ status, name, detail }) => `${status} ${name}: ${detail}`);
}

const MINE = { hooks: [{ type: "command", command: "true" }] };

test("--help names every client that can be installed", () => {
  expect(CLIENT_NAMES).toEqual(INSTALLERS.map(({ name }) => name));
});

test("it leaves trust to the user, and doctor knows whether it was given", async () => {
  const config = read(inHome(".codex/config.toml"));
  expect(await install()).toMatch(/skips hooks until you trust them.*\/hooks/);
  expect(read(inHome(".codex/config.toml"))).toBe(config);
  await machine.exec("Look", [shell("echo hello"), "Done."], { cwd: inHome() });
  expect(existsSync(inStore("sessions"))).toBe(false);
  expect(await doctor()).toEqual([expect.stringMatching(/^fail codex-trust: Codex skips (\d+) of our \1 hooks/)]);
  await machine.trustHooks();
  expect(await doctor()).toEqual([]);

  expect(await command("mode", "halt")).toContain("Codex lets no hook stop its agent");
  expect(await doctor()).toEqual([expect.stringMatching(/^warn codex-hooks: .*only steers/)]);
  await command("mode", "default");
  write(inHome(".codex/config.toml"), config.replace("[features]", "[features]\nhooks = false"));
  expect(await doctor()).toEqual(["fail codex-trust: Codex does not load our hooks"]);
  write(hooksFile(), read(hooksFile()).replace('"Stop"', '"Stopped"'));
  expect((await doctor())[0]).toMatch(/^fail codex-hooks: .*incomplete/);
});

test.each([
  ["no file", undefined],
  ["an empty object", "{}\n"],
  ["empty lists", '{"hooks":{"Stop":[]}}'],
  ["tabs", JSON.stringify({ description: "mine", hooks: { Stop: [MINE], PreCompact: [MINE] } }, null, "\t")],
  [
    "a layout of its own",
    '{ "hooks": {\r\n  "PostToolUse": [ { "hooks": [ {"type":"command",  "command":"true"} ] } ]\r\n} }\r\n',
  ],
])("settings with %s come back byte for byte", async (_, text) => {
  if (text) write(hooksFile(), text);
  const settings = () => [read(inHome(".codex/config.toml")), existsSync(hooksFile()) && read(hooksFile())];
  const before = settings();
  await install();
  const installed = read(hooksFile());
  for (const [event, groups] of Object.entries(JSON.parse(text ?? "{}").hooks ?? {}))
    expect(JSON.parse(installed).hooks[event].slice(0, groups.length)).toEqual(groups);
  await install();
  expect(read(hooksFile())).toBe(installed);
  await command("uninstall");
  expect(settings()).toEqual(before);
  expect(existsSync(inStore("plugin"))).toBe(false);
});

test("a linked file stays linked, and later hooks of the user's stay, even with our record gone", async () => {
  write(inHome("dotfiles/hooks.json"), "{}");
  symlinkSync(inHome("dotfiles/hooks.json"), hooksFile());
  await install();
  const settings = JSON.parse(read(hooksFile()));
  settings.hooks.Stop.push(MINE);
  settings.hooks.SessionEnd[0].hooks.push(...MINE.hooks);
  write(hooksFile(), settings);
  rmSync(inStore(), { recursive: true });
  expect(await command("uninstall", "--client", "codex")).toMatch(/trust them again/);
  expect(JSON.parse(read(hooksFile()))).toEqual({ hooks: { Stop: [MINE], SessionEnd: [MINE] } });
  expect(lstatSync(hooksFile()).isSymbolicLink()).toBe(true);
});

test.each([
  ["{ broken", [], /not valid JSON/],
  ['{"hooks":[]}', [], /not a list for each event/],
  ["{}", ["--project"], /attractor mode steer --project/],
  ["{}", ["--mcp"], /codex mcp add/],
  ["{}", ["--client", "codx"], /claude-code or codex/],
])("with %j and %j it refuses, and writes nothing", async (text, args, reason) => {
  write(hooksFile(), text);
  const before = snapshot(inHome());
  const { code, stderr } = await attractor(["install", "--client", "codex", ...args], { env: machine.env });
  expect([code, stderr]).toEqual([1, expect.stringMatching(reason)]);
  expect(snapshot(inHome())).toEqual(before);
});

test("Codex's folder is sign enough of it, and CODEX_HOME is followed and remembered", async () => {
  const env = { PATH: barePath(), CODEX_HOME: inHome("work") };
  expect((await attractor(["install", "--client", "codex"], { env })).stderr).toMatch(/Codex was not found/);
  write(inHome("work/config.toml"), "");
  await succeed(["install", "--client", "codex"], { env });
  expect([existsSync(inHome("work/hooks.json")), existsSync(hooksFile())]).toEqual([true, false]);
  await command("uninstall");
  expect(existsSync(inHome("work/hooks.json"))).toBe(false);
});

test("with no Claude Code, a plain `install` points to Codex, and later renews it", async () => {
  const first = await attractor(["install"], { env: machine.env });
  expect([first.code, first.stderr, existsSync(hooksFile())]).toEqual([
    1,
    expect.stringContaining("--client codex"),
    false,
  ]);
  await install();
  expect(await command("install")).toContain("is installed in Codex");
});

test("beside Claude Code, each is removed without the other", async () => {
  Object.assign(machine.env, {
    PATH: `${CLIENT_DIR}${delimiter}${machine.env.PATH}`,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
  });
  await command("install");
  await install();
  await machine.trustHooks();
  expect(await command("doctor")).toMatch(/Claude Code \d[\s\S]*Codex \d/);
  expect((await attractor(["uninstall", "--client", "codex", "--purge"])).stderr).toMatch(/still uses/);
  await command("uninstall", "--client", "codex");
  expect(existsSync(hooksFile())).toBe(false);
  expect(read(inHome(".claude/settings.json"))).toContain(PLUGIN_ID);
  await install();
  await command("uninstall", "--client", "claude-code");
  expect(await doctor()).toEqual([]);
});
