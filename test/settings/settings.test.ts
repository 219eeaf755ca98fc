import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readLog } from "../../src/files/log";
import { configPath, sessionModePath, sessionsDir } from "../../src/files/paths";
import { loadSettings } from "../../src/settings/settings";
import { attractor } from "../support/run";
import { playHooks, stuckRun } from "../support/runs";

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
