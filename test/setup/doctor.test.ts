import { chmodSync, mkdirSync, rmSync, truncateSync, utimesSync } from "node:fs";
import { beforeEach, describe, expect, test } from "vitest";
import { updateCheckpoints } from "../../src/checkpoints/repository";
import { changeQueue } from "../../src/memory/ingest/queue";
import { fileStore } from "../../src/memory/stores/file-store";
import { claude } from "../support/client";
import { ownCache, weightsFile } from "../support/model-cache";
import { attractor } from "../support/run";
import {
  barePath,
  failRepeatedly,
  inHome,
  inStore,
  newMachine,
  read,
  snapshot,
  succeed,
  write,
} from "../support/setup";

let env = {};
beforeEach(() => {
  env = newMachine();
});

/** The exit code, and each row that is not ok. */
async function doctor() {
  const { code, stdout } = await attractor(["doctor", "--json"], { env });
  const { ok, checks } = JSON.parse(stdout);
  expect(ok).toBe(code === 0);
  const rows = checks.filter(({ status }) => status !== "ok");
  return { code, rows: rows.map(({ status, name, detail }) => `${status} ${name}: ${detail}`) };
}
const matching = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));
const stagedHook = (event) => JSON.parse(read(inStore("plugin/hooks/hooks.json"))).hooks[event][0].hooks[0].args.at(-1);
const logError = (minutesAgo) =>
  write(inStore("errors.log"), `${new Date(Date.now() - minutesAgo * 60_000).toISOString()}\tStop\tboom\n`);

test("with nothing installed it says so, and writes nothing", async () => {
  expect(await doctor()).toEqual({ code: 1, rows: matching(/^fail plugin: not installed/, /^warn path/) });
  env.PATH = barePath();
  expect((await doctor()).rows[0]).toMatch(/^fail client: Claude Code was not found/);
  expect(snapshot(inHome())).toEqual({});
});

describe("once installed", () => {
  beforeEach(() => succeed(["install"], { env }));

  test("all is well, and an old error no longer counts", async () => {
    await failRepeatedly("s", 1);
    await changeQueue(() => [
      { transcript: "t", sessionId: "s", project: null, since: 0, heardAt: 0, holder: null, heldAt: 0, failures: 0 },
    ]);
    await updateCheckpoints(inHome(), () => []);
    await fileStore.update((memory) => memory);
    logError(90);
    write(inStore("sessions/talk.json"), { title: "Mine" });
    expect(await doctor()).toEqual({ code: 0, rows: [] });
  });

  test("what still lets it steer is a warning", async () => {
    write(inStore("plugin/.claude/agents/explorer-agent.md"), "older");
    write(inStore("sessions/s.json.damaged-1"), "{");
    ownCache([]);
    logError(5);
    const rows = matching(
      /^warn plugin: stale/,
      /^warn files: .*moved aside/,
      /^warn model: .*not installed/,
      /^warn errors: Stop, 5m ago: boom/,
    );
    expect(await doctor()).toEqual({ code: 0, rows });
  });

  test("each broken link is named, and nothing is changed", async () => {
    await claude(["plugin", "disable", "attractorflow"]);
    write(inHome(".claude/settings.local.json"), { disableAllHooks: true });
    write(stagedHook("PostToolBatch"), "syntax error");
    write(inStore("config.json"), { mode: "loud", memory: { passive: "no" } });
    ownCache();
    truncateSync(weightsFile(), 1000);
    const before = snapshot(inHome());
    const rows = matching(
      /^fail plugin: disabled in .*settings\.json/,
      /^fail hooks: disableAllHooks in .*settings\.local\.json/,
      /^fail steering: .*crashed: SyntaxError/,
      /^fail settings: "mode".*"loud"/,
      /^fail settings: "memory.passive"/,
      /^warn settings: .*nothing is recorded or deleted/,
      /^fail model: .*damaged/,
    );
    expect(await doctor()).toEqual({ code: 1, rows });
    expect(snapshot(inHome())).toEqual(before);
  });

  test("a hook that is missing, or runs and does nothing, fails", async () => {
    write(stagedHook("PostToolBatch"), "");
    rmSync(stagedHook("PreToolUse"));
    expect((await doctor()).rows).toEqual(matching(/hooks-pre-tool-use\.js is missing/, /let a trial loop pass/));
  });
});

const fileRows = async () => (await doctor()).rows.filter((row) => row.includes(" files: "));

test.each([
  "sessions/s.json",
  "sessions/s/agent.json",
  "traps/project.json",
  "memory/memory.json",
  "checkpoints/p/checkpoints.json",
])("a cut, empty, wrong or newer %s is named, and left alone", async (name) => {
  const faults = [
    ['{"version":1,', "not valid JSON"],
    ["", "empty"],
    ['{"version":1}', "is damaged"],
    ['{"version":99}', "newer"],
  ];
  for (const [text, cause] of faults) {
    write(inStore(name), text);
    expect(await fileRows()).toEqual(matching(new RegExp(`^fail files: .*${name}.*${cause}`)));
    expect(read(inStore(name))).toBe(text);
  }
});

test("in a store too large to read whole, old files that were cut or are newer are still found", async () => {
  await failRepeatedly("s", 1);
  const sound = read(inStore("sessions/s.json"));
  write(inStore("sessions/large.json"), sound.replace('"reason":"', `"reason":"${"x".repeat(21e6)}`));
  const old = { sound, cut: sound.slice(0, -30), newer: sound.replace(/"version":\d+/, '"version":12') };
  for (const [name, text] of Object.entries(old)) {
    write(inStore(`sessions/${name}.json`), text);
    utimesSync(inStore(`sessions/${name}.json`), 1, 1);
  }
  expect((await fileRows()).sort()).toEqual(matching(/cut\.json is damaged/, /newer\.json has format version 12/));
});

// Permissions do not bind root.
test.skipIf(process.getuid?.() === 0)("a read-only home is named", async ({ onTestFinished }) => {
  const home = inHome();
  mkdirSync(inHome(".claude"));
  chmodSync(home, 0o500);
  onTestFinished(() => chmodSync(home, 0o700));
  expect((await doctor()).rows).toContain(`fail disk: ${home} is read-only`);
});
