import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { attractor } from "../support/run";
import { ROOT, scratchDir } from "../support/scratch";
import { failRepeatedly, inStore, succeed, write } from "../support/setup";

const underWay = { prompt_id: "p", transcript_path: join(ROOT, "sessions/4-stuck.jsonl") };
const bar = (input = {}, env = {}) =>
  succeed(["statusline"], { input: JSON.stringify({ session_id: "s", ...input }), env: { NO_COLOR: "1", ...env } });
const minutesAgo = (minutes) => new Date(Date.now() - minutes * 60_000);

test("it follows the session that the client names", async () => {
  expect(await bar()).toBe("AF ready\n");
  await failRepeatedly("s", 6);
  await failRepeatedly("other", 1);
  expect(await bar(underWay)).toMatch(/^AF STUCK · (λ \S+ · )?6 steps · \d steers?\n$/);
  expect(await bar({}, { ATTRACTORFLOW_MODE: "observe" })).toMatch(/STUCK.* · observe\n$/);
  expect(await bar(underWay, { ATTRACTORFLOW_MODE: "off" })).toBe("AF off\n");
});

test.each([
  ["not recording: unreadable file", () => write(inStore("sessions/s.json"), "{")],
  ["not recording: unreadable file", () => write(inStore("sessions/s.json"), { version: 99 })],
  ["not recording: store unusable", () => write(inStore(), "a file")],
  ["bad settings", () => write(inStore("config.json"), "{")],
  ["no model", () => Object.assign(process.env, { ATTRACTORFLOW_CACHE: scratchDir() })],
])("it shows %s", async (text, cause) => {
  cause();
  expect(await bar()).toContain(`${text} · attractor doctor\n`);
});

test("it notices that no hook runs", async () => {
  expect(await bar(underWay)).toContain("not recording: no hook has run");
  // A shell command typed with "!" is answered without any hook, and a resumed session starts with none.
  expect(await bar({ ...underWay, transcript_path: join(ROOT, "LICENSE") })).toBe("AF ready\n");
  expect(await bar({ ...underWay, prompt_id: undefined })).toBe("AF ready\n");
  expect(await bar(underWay, { ATTRACTORFLOW_DISABLE_PERSISTENCE: "1" })).toBe("AF steer · storing nothing\n");
});

test("an error fades with time, or once a step has been recorded", async () => {
  const logError = (at) => write(inStore("errors.log"), `${at.toISOString()}\tPostToolBatch\tboom\n`);
  await failRepeatedly("s", 1);
  utimesSync(inStore("sessions/s.json"), minutesAgo(60), minutesAgo(60));
  logError(minutesAgo(30));
  expect(await bar()).not.toContain("error");
  logError(minutesAgo(1));
  expect(await bar()).toContain("hook error");
  await failRepeatedly("s", 1);
  expect(await bar()).not.toContain("error");
});

test.each(["", "null", "{", '{"session_id": 7}'])(
  "with %j on stdin it shows this project's latest session",
  async (input) => {
    await failRepeatedly("s", 1);
    expect(await attractor(["statusline"], { input })).toEqual({
      code: 0,
      stdout: "AF UNKNOWN · 1 step\n",
      stderr: "",
    });
  },
);
