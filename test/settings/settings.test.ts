import { existsSync, mkdirSync, readdirSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readLog } from "../../src/files/log";
import { configPath, sessionModePath, sessionsDir } from "../../src/files/paths";
import { loadSettings, settingsNotice, tolerantSettings } from "../../src/settings/settings";
import { attractor, run } from "../support/run";
import { playHooks, stuckRun } from "../support/runs";
import { ROOT } from "../support/scratch";
import { failRepeatedly } from "../support/setup";

function configure(text) {
  mkdirSync(sessionsDir(), { recursive: true });
  writeFileSync(configPath(), text);
}

test("the most specific mode wins", () => {
  const mode = () => loadSettings({ sessionId: "s", project: "/code/app/web" }).mode;
  expect(mode()).toBe("steer");
  configure('{"mode": "observe", "projects": {"/code/ap": {"mode": "off"}}}');
  expect(mode()).toBe("observe");
  configure('{"mode": "observe", "projects": {"/code": {"mode": "off"}, "/code/app": {"mode": "halt"}}}');
  expect(mode()).toBe("halt");
  process.env.ATTRACTORFLOW_MODE = "off";
  expect(mode()).toBe("off");
  writeFileSync(sessionModePath("s"), "steer\n");
  expect(mode()).toBe("steer");
});

test.each(["~/code", "~/link", "~/code/"])("a project may be written as %s", (folder) => {
  const project = join(process.env.HOME, "code");
  mkdirSync(project);
  symlinkSync(project, join(process.env.HOME, "link"));
  configure(JSON.stringify({ projects: { [folder]: { mode: "off" } } }));
  expect(loadSettings({ project }).mode).toBe("off");
});

test("config.json may have a BOM, CRLF and blank lines, or be empty", () => {
  configure('\ufeff\r\n{\r\n\r\n  "retentionDays": 7\r\n}\r\n');
  expect(loadSettings().retentionDays).toBe(7);
  configure("\n");
  expect(loadSettings().retentionDays).toBe(30);
});

test.each([
  [{ ATTRACTORFLOW_WINDOW: "wide" }, "", 'ATTRACTORFLOW_WINDOW must be a whole number from 2 to 100, not "wide"'],
  [{ ATTRACTORFLOW_BUFFER_CAPACITY: "-1" }, "", "ATTRACTORFLOW_BUFFER_CAPACITY must be"],
  [{}, '{"mute": ["dirft"]}', "must be one of same-result"],
])("the CLI refuses %j %s, while a hook logs it and steers", async (env, config, message) => {
  configure(config);
  const { code, stderr } = await attractor(["sessions"], { env });
  expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
  expect(await playHooks(stuckRun(3), {}, { env })).toHaveLength(1);
  expect(readLog()[0].message).toContain(message);
});

test("comments and trailing commas are read", () => {
  configure(`// Mine
    { "projects": { "/code//app": { "mode": "off", /* for now */ }, }, // a client's
      "retentionDays": 365, "mute": ["drift",], }`);
  expect(loadSettings({ project: "/code/app" })).toMatchObject({ mode: "off", retentionDays: 365, muted: ["drift"] });
});

test.each([
  ["a missing brace", '{"retentionDays": 365', "close brace expected on line 1"],
  ["a missing comma", '{"mode": "off"\n"retentionDays": 365}', "comma expected on line 2"],
  ["a merge conflict", '{\n<<<<<<< HEAD\n"mode": "off"\n=======\n}', "line 2"],
  ["a key twice", '{"projects": {"/a": {"mode": "off"}}, "projects": {}}', '"projects" comes again'],
  ["a list", "[]", "must be a JSON object"],
  ["Latin-1", Buffer.from('{"projects": {"/é": {"mode": "off"}}}', "latin1"), "not text in UTF-8"],
  ["a misspelt key", '{"retentiondays": 365}', 'unknown setting "retentiondays"'],
  ["a misspelt key of a project", '{"projects": {"/a": {"mdoe": "off"}}}', 'unknown setting "mdoe"'],
  ["a misspelt mode", '{"mode": "Off"}', "must be one of"],
  ["a bare mode for a project", '{"projects": {"/a": "off"}}', "must be a JSON object"],
  ["a relative project", '{"projects": {"app": {"mode": "off"}}}', "must be an absolute folder"],
  ["a retention in words", '{"retentionDays": "1 year"}', "whole number"],
  ["a retention that is true", '{"retentionDays": true}', "whole number"],
  ["a limit with a unit", '{"checkpointLimitBytes": "20 GB"}', "whole number"],
])("with %s, settings record nothing and delete nothing", (_, text, reason) => {
  configure(text);
  process.env.ATTRACTORFLOW_MODE = "steer";
  expect(() => loadSettings()).toThrow(reason);
  expect(tolerantSettings()).toMatchObject({
    mode: "off",
    persist: false,
    retentionDays: Infinity,
    checkpointLimitBytes: Infinity,
    unreadable: expect.stringContaining(reason),
  });
});

test.each([
  ["a link to nothing", () => symlinkSync("/not/mounted", configPath())],
  ["a folder", () => mkdirSync(configPath())],
  ["a misspelt mode variable", () => Object.assign(process.env, { ATTRACTORFLOW_MODE: "of" })],
  ["a misspelt switch", () => Object.assign(process.env, { ATTRACTORFLOW_DISABLE_PERSISTENCE: "true" })],
  ["a session's damaged mode", () => writeFileSync(sessionModePath("s"), "\0\0\0")],
])("so does %s", (_, arrange) => {
  mkdirSync(sessionsDir(), { recursive: true });
  arrange();
  expect(tolerantSettings({ sessionId: "s" })).toMatchObject({ mode: "off", unreadable: expect.any(String) });
});

test("until they are corrected, the real hook stores no step and the real tidying keeps old sessions", async () => {
  await failRepeatedly("old", 1);
  const old = join(sessionsDir(), "old.json");
  utimesSync(old, 1, 1);
  const tidy = () => run(process.execPath, [join(ROOT, "dist/hooks-job-tidy.js")]);
  configure('{"retentionDays": 3650');
  await failRepeatedly("new", 1);
  await tidy();
  expect(readdirSync(sessionsDir())).toEqual(["old.json"]);
  configure("{}");
  await tidy();
  expect(existsSync(old)).toBe(false);
});

test("the user is told once, and again after an edit that did not help", () => {
  const notice = () => settingsNotice(tolerantSettings());
  expect(notice()).toBeUndefined();
  configure("{");
  expect([notice(), notice()]).toEqual([expect.stringMatching(/is off.*config\.json.*line 1/), undefined]);
  utimesSync(configPath(), 1, 1);
  expect([notice(), notice()]).toEqual([expect.any(String), undefined]);
});

test.each(["ATTRACTORFLOW_MODE", "ATTRACTORFLOW_DEFAULT_MODE"])("a team's %s never overrides an off", (name) => {
  process.env[name] = "halt";
  const mode = () => loadSettings({ project: "/code/app" }).mode;
  expect(mode()).toBe("halt");
  for (const text of ['{"mode": "off"}', '{"projects": {"/code": {"mode": "off"}}}']) {
    configure(text);
    expect(mode()).toBe("off");
  }
});

test("the team's default gives way to any mode of the user's", () => {
  Object.assign(process.env, { ATTRACTORFLOW_DEFAULT_MODE: "halt", ATTRACTORFLOW_MODE: "off" });
  expect(loadSettings().mode).toBe("off");
  delete process.env.ATTRACTORFLOW_MODE;
  configure('{"mode": "observe"}');
  expect(loadSettings().mode).toBe("observe");
});
