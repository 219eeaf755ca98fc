// From the session hooks to the memory, by way of the queue and the background job.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readLog } from "../../src/files/log";
import { configPath } from "../../src/files/paths";
import { changeQueue } from "../../src/memory/ingest/queue";
import { fileStore } from "../../src/memory/stores/file-store";
import { memoryDir } from "../../src/memory/stores/location";
import { clientEnv, reply, scriptedApi } from "../support/client";
import { allStored, configure, memoryJobDone, raise, savedSession, scriptedModel, writeFile } from "../support/memory";
import { attractor, hook, run } from "../support/run";
import { ROOT, scratchDir } from "../support/scratch";
import topics from "./topics.json";

const fire = (hook_event_name, { sessionId, path, cwd }, { source = "startup", env } = {}) =>
  hook({ hook_event_name, session_id: sessionId, transcript_path: path, cwd, source }, { env });
const queuePath = () => join(memoryDir(), "queue.json");
const queued = () => (existsSync(queuePath()) ? JSON.parse(readFileSync(queuePath(), "utf8")).entries : []);
const eventually = (read) => expect.poll(read, { timeout: 60_000, interval: 100 });
const runJob = () => run(process.execPath, [join(ROOT, "dist/hooks-job-memory.js")]);
const state = async () => (await fileStore.read()).state;
/** With no model a session's basins wait in the queue, so a test can run the job for them itself. */
async function endWithoutModel(session) {
  await fire("SessionEnd", session, { env: { ATTRACTORFLOW_CACHE: scratchDir() } });
  await memoryJobDone();
}

async function end(session, options) {
  await fire("SessionEnd", session, options);
  await eventually(queued).toEqual([]);
}

test("a finished session is ingested, and a resumed one adds only what is new", async () => {
  const session = savedSession();
  await fire("SessionStart", session);
  await end(session.say(topics.sourdough[0]));
  await fire("SessionStart", session, { source: "resume" });
  await end(session.say(topics.taxes[0]));
  await end(session);
  expect(await state()).toMatchObject({ conversationCount: 1, updateCount: 2 });
  expect((await fileStore.runs()).map(({ summary }) => /sourdough/.test(summary))).toEqual([true, false]);
});

test("a running session is left alone, and one whose client was killed is picked up by the next", async () => {
  const [killed, next] = [savedSession().say(topics.novel[0]), savedSession()];
  await fire("SessionStart", killed);
  await runJob();
  expect((await state()).updateCount).toBe(0);
  const deadPid = Number((await run(process.execPath, ["-p", "process.pid"])).stdout);
  await changeQueue((entries) => entries.map((entry) => ({ ...entry, holder: deadPid })));
  // No hook saw this prompt, so the mode was off by then.
  killed.say(topics.taxes[0], "Done.", Date.now() + 60_000);
  await fire("SessionStart", next);
  await eventually(queued).toMatchObject([{ transcript: next.path }]);
  expect(allStored()).toMatch(/novel/);
  expect(allStored()).not.toMatch(/freelancer/);
});

test.each([
  ["a headless job", {}, { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" }],
  ["an excluded project", { exclude: ["/home/dev"] }],
  ["a list of exclusions that cannot be read", { exclude: "/home/dev" }],
  ["a misspelt setting", { excludes: ["/home/dev"] }],
  ["passive: false", { passive: false }],
  ["mode off", {}, { ATTRACTORFLOW_MODE: "off" }],
  ["no persistence", {}, { ATTRACTORFLOW_DISABLE_PERSISTENCE: "1" }],
])("nothing is queued with %s", async (_, settings, env) => {
  configure(settings);
  const session = savedSession().say(topics.novel[0]);
  for (const event of ["SessionStart", "SessionEnd"]) await fire(event, session, { env });
  expect(existsSync(memoryDir())).toBe(false);
});

test("the queue waits for the model and for a config that is understood, and then heeds a new exclusion", async () => {
  const sessions = [savedSession({ cwd: "/srv/diary" }).say(topics.novel[0]), savedSession().say(topics.react[0])];
  for (const session of sessions) await endWithoutModel(session);
  for (const config of ['{"memory": {"exclude": ["/srv/diary"', '{"exclude": ["/srv/diary"]}']) {
    writeFile(configPath(), config);
    await runJob();
    expect(queued()).toHaveLength(2);
  }
  configure({ exclude: ["/srv/diary"] });
  await runJob();
  expect(await state()).toMatchObject({ updateCount: 1, basins: [{ projects: ["shop"] }] });
});

test("what was said before forget does not come back when its session ends or is caught up", async () => {
  const [missed, open] = [savedSession().say(topics.novel[0]), savedSession().say(topics.sourdough[0])];
  await endWithoutModel(missed);
  await attractor(["memory", "forget", "--yes"]);
  await end(open.say(topics.react[0]));
  expect(allStored()).toMatch(/React/);
  expect(allStored()).not.toMatch(/novel|sourdough/i);
});

test("a model proposes if the settings say so, and after a failure the next session tries again", async () => {
  configure({ proposer: "api:chosen" });
  const turns = [reply({ status: 400 }), { ...raise("none"), new_basin: { label: "Tuning" } }];
  const env = clientEnv(await scriptedApi(scriptedModel({ update: () => turns.shift() })));
  await fire("SessionEnd", savedSession().say(topics.postgres[0]), { env });
  await eventually(queued).toMatchObject([{ failures: 1, holder: null }]);
  expect(readLog()).toMatchObject([{ source: "memory", message: expect.stringContaining("HTTP 400") }]);
  await end(savedSession(), { env });
  expect((await fileStore.read()).history).toMatchObject([{ model: "chosen", basins: [{ id: "tuning" }] }]);
});
