import { existsSync, lstatSync, mkdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { attractor, attractorJson } from "../support/run";
import { failRepeatedly, inHome, inStore, read, succeed, write } from "../support/setup";

const config = () => inStore("config.json");

test("the most specific mode wins, and setting a weaker one says so", async () => {
  const cwd = inHome("project/src");
  for (const folder of [cwd, inHome("project/.git")]) mkdirSync(folder, { recursive: true });
  const options = { cwd, env: { CLAUDE_CODE_SESSION_ID: "s" } };
  const mode = (...args) => attractorJson(["mode", ...args], options);

  expect(await mode()).toMatchObject({ mode: "steer", source: "default" });
  expect(await mode("halt")).toMatchObject({ mode: "halt", source: "user", overridden: false });
  expect(await mode("observe", "--project")).toMatchObject({ mode: "observe", source: "project" });
  expect(JSON.parse(read(config())).projects).toEqual({ [inHome("project")]: { mode: "observe" } });
  expect(await mode("--session", "off")).toMatchObject({ mode: "off", source: "session", sessionId: "s" });
  expect(await succeed(["mode", "steer"], options)).toMatch(/overridden.*off \(set for session s\)/);
  expect(await mode("default", "--session")).toMatchObject({ source: "project" });
  expect(await mode("default", "--project")).toMatchObject({ mode: "steer", source: "user" });
  expect(JSON.parse(read(config()))).toEqual({ mode: "steer" });
  expect(await succeed(["mode", "halt"], { env: { ATTRACTORFLOW_MODE: "off" } })).toMatch(
    /overridden.*ATTRACTORFLOW_MODE/,
  );
});

test("a mode applies from the very next step, and to the named session alone", async () => {
  await succeed(["mode", "off", "--session", "quiet"]);
  expect(await failRepeatedly("quiet", 6)).toEqual([]);
  expect(existsSync(inStore("sessions/quiet.json"))).toBe(false);
  expect(await failRepeatedly("other", 6)).not.toEqual([]);
  await succeed(["mode", "default", "--session", "quiet"]);
  expect(await failRepeatedly("quiet", 6)).not.toEqual([]);
});

test("other keys, the file's layout and a link to it are kept, and a bad mode can be corrected", async () => {
  const saved = (mode) =>
    `\ufeff{\r\n    "memory": { "x": 1 },\r\n    "mode": "${mode}",\r\n    "later": true\r\n}\r\n`;
  write(inHome("dotfiles/config.json"), saved("loud"));
  mkdirSync(inStore());
  symlinkSync(inHome("dotfiles/config.json"), config());
  await succeed(["mode", "observe"]);
  expect(lstatSync(config()).isSymbolicLink()).toBe(true);
  expect(read(config())).toBe(saved("observe"));
});

test.each(['{"mode": "off",', "[]", '{"projects": 3}'])("the config %s is left as it is", async (text) => {
  write(config(), text);
  const { code, stderr } = await attractor(["mode", "halt", "--project"]);
  expect({ code, text: read(config()) }).toEqual({ code: 1, text });
  expect(stderr).toContain(config());
});

test("an unknown mode, or a session that cannot be found, is refused", async () => {
  expect((await attractor(["mode", "loud"])).stderr).toContain("off, observe, steer, halt");
  expect(await attractor(["mode", "off", "--session"])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/no session/),
  });
  expect(existsSync(inStore())).toBe(false);
});
