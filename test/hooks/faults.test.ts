// Whatever goes wrong, a hook exits 0, says nothing and overwrites nothing.
import { chmodSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readLog } from "../../src/files/log";
import { sessionsDir, storeDir, trajectoryPath } from "../../src/files/paths";
import { HOSTILE_PAYLOADS } from "../support/hostile-payloads.mjs";
import { attractor, attractorJson, fireHooks, hook, run } from "../support/run";
import { attempt, batchPayload, playHooks, stuckRun } from "../support/runs";
import { ROOT } from "../support/scratch";

const EVENTS = Object.keys(JSON.parse(readFileSync(join(ROOT, "hooks/hooks.json"), "utf8")).hooks);
const SILENT = { code: 0, stdout: "", stderr: "" };
const PAYLOAD = JSON.stringify(
  batchPayload([attempt(0)], { prompt: "Fix the cart totals", tool_use_id: "t", last_assistant_message: "Done." }),
);

async function expectSilence(input, events = EVENTS, options = {}) {
  for (const event of events)
    for (const result of await fireHooks(event, input, options)) expect(result, event).toEqual(SILENT);
}

// Without a model, so that no embedder outlives a test.
const noModel = () => ({ env: { ATTRACTORFLOW_CACHE: join(storeDir(), "none") } });

test.each(HOSTILE_PAYLOADS)("a payload of %s", async (name, make) => {
  const readers = ["UserPromptSubmit", "PostToolBatch", "Stop"];
  await expectSilence(
    make(),
    name.endsWith("repeated") ? readers : EVENTS.filter((event) => event !== "SessionStart"),
    noModel(),
  );
  for (const { message } of readLog()) expect(message).toMatch(/^the (?:payload|input) /);
});

test("a damaged session file is kept aside, and recording starts again", async () => {
  mkdirSync(sessionsDir(), { recursive: true });
  writeFileSync(trajectoryPath("s1"), '{"version":1,"steps":[');
  expect(await attractor(["status", "--session", "s1"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("is damaged"),
  });
  expect(await playHooks(stuckRun(3))).toHaveLength(1);
  expect(readdirSync(sessionsDir()).filter((name) => name.startsWith("s1.json.damaged"))).toHaveLength(1);
});

test("a session file from a newer version is left alone by every hook", async () => {
  mkdirSync(sessionsDir(), { recursive: true });
  writeFileSync(trajectoryPath("s1"), '{"version":99}');
  await expectSilence(PAYLOAD);
  expect(readFileSync(trajectoryPath("s1"), "utf8")).toBe('{"version":99}');
  expect(readLog().at(-1).message).toContain("newer AttractorFlow");
});

test("a store that cannot be made", async () => {
  writeFileSync(storeDir(), "a file");
  await expectSilence(PAYLOAD);
  expect(readFileSync(storeDir(), "utf8")).toBe("a file");
});

describe.skipIf(process.platform === "win32")("on a disk that takes no more", () => {
  test("the file stays as it was, and recording resumes when there is room", async () => {
    await playHooks(stuckRun(2));
    const before = readFileSync(trajectoryPath("s1"), "utf8");
    const script = join(ROOT, "dist/hooks-claude-code.js");
    expect(
      await run("sh", ["-c", 'ulimit -f 1; exec "$0" "$1"', process.execPath, script], { input: PAYLOAD }),
    ).toEqual(SILENT);
    expect(readFileSync(trajectoryPath("s1"), "utf8")).toBe(before);
    expect(readdirSync(sessionsDir())).toEqual(["s1.json"]);
    await hook(JSON.parse(PAYLOAD));
    expect((await attractorJson(["status", "--session", "s1"])).steps).toBe(6);
  });

  // Permissions do not bind root.
  test.skipIf(process.getuid?.() === 0)("a read-only home disturbs nobody", async () => {
    chmodSync(process.env.HOME, 0o500);
    await expectSilence(PAYLOAD).finally(() => chmodSync(process.env.HOME, 0o700));
  });
});

test("32 hooks at once lose no step", async () => {
  await Promise.all(Array.from({ length: 32 }, (_, i) => hook(batchPayload([{ id: `t${i}`, ...attempt(i) }]))));
  const { steps } = JSON.parse(readFileSync(trajectoryPath("s1"), "utf8"));
  expect(new Set(steps.map(({ id }) => id)).size).toBe(32);
});
