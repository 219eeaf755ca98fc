// Whatever goes wrong with the memory's files or the model, nothing is lost, and the cause is named.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, readdirSync, readFileSync, truncateSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { changeQueue } from "../../src/memory/ingest/queue";
import { fileStore } from "../../src/memory/stores/file-store";
import { memoryDir, memoryPath } from "../../src/memory/stores/location";
import { allStored, memoryJobDone, savedSession, writeFile } from "../support/memory";
import { ownCache, weightsFile } from "../support/model-cache";
import { attractor, hook, run } from "../support/run";
import { ROOT } from "../support/scratch";
import topics from "./topics.json";

const ingest = (input) => attractor(["memory", "ingest", "-"], { input });
const failure = (text) => ({ code: 1, stderr: expect.stringContaining(text) });
const counted = async () => (await fileStore.read()).state.conversationCount;
const runJob = () => run(process.execPath, [join(ROOT, "dist/hooks-job-memory.js")]);
const queued = () => changeQueue((entries) => entries);

/** What `doctor` says is not well with one of its checks. */
async function doctorOn(name) {
  const { checks } = JSON.parse((await attractor(["doctor", "--json"])).stdout);
  return checks.flatMap((check) => (check.name === name && check.status !== "ok" ? check.detail : [])).join("\n");
}

/** Ends a session where there is no model, so that its basins are left for a job that the test runs. */
async function endSession({ sessionId, path, cwd }) {
  const payload = { hook_event_name: "SessionEnd", session_id: sessionId, transcript_path: path, cwd };
  const reply = await hook(payload, { env: { ATTRACTORFLOW_CACHE: join(process.env.HOME, "none") } });
  await memoryJobDone();
  return reply;
}

/** Node's arguments for a program that ingests so many conversations through the library. */
const writer = (name, times) => [
  "-e",
  `const { ingest } = require(${JSON.stringify(join(ROOT, "dist/index.js"))});
  const engine = { name: "fixed", call: async () => '{"summary": "Work.", "emerging_patterns": ["work"]}' };
  (async () => {
    for (let i = 0; i < ${times}; i++) console.log((await ingest("${name} " + i, { engine })).applied);
  })();`,
];

test("32 writers that start on stale locks lose nothing", async () => {
  for (const name of ["memory.json.lock", "runs.json.lock"]) {
    mkdirSync(join(memoryDir(), name), { recursive: true });
    utimesSync(join(memoryDir(), name), 1, 1);
  }
  const results = await Promise.all(Array.from({ length: 32 }, (_, i) => run(process.execPath, writer(i, 2))));
  expect(results).toEqual(Array(32).fill({ code: 0, stdout: "true\ntrue\n", stderr: "" }));
  expect([await counted(), (await fileStore.runs()).length]).toEqual([64, 64]);
  expect(readdirSync(memoryDir()).sort()).toEqual(["memory.json", "runs.json"]);
});

test("a writer killed at any moment leaves a memory that the next one adds to", async () => {
  for (const delay of [0, 7, 23]) {
    const killed = spawn(process.execPath, writer(`killed after ${delay}`, 1e6));
    await once(killed.stdout, "data");
    await sleep(delay);
    killed.kill("SIGKILL");
    await once(killed, "exit");
    const before = await counted();
    expect(await run(process.execPath, writer(`next after ${delay}`, 1))).toMatchObject({ stdout: "true\n" });
    expect(await counted()).toBe(before + 1);
    expect(readdirSync(memoryDir()).sort()).toEqual(["memory.json", "runs.json"]);
  }
});

test.each([
  ["empty", () => ""],
  ["cut off", (text) => text.slice(0, -9)],
  ["wrong inside a vector", (text) => text.replace(/"vector":"./, '"vector":"!')],
])("a memory that is %s is named, and kept beside a new one", async (_, damage) => {
  await ingest(topics.novel[0]);
  const damaged = damage(readFileSync(memoryPath(), "utf8"));
  writeFile(memoryPath(), damaged);
  expect(await doctorOn("files")).toContain("memory.json is damaged");
  expect(await ingest(topics.taxes[0])).toMatchObject({ code: 0, stderr: expect.stringContaining("is damaged") });
  const aside = readdirSync(memoryDir()).find((name) => name.includes("damaged"));
  expect([readFileSync(join(memoryDir(), aside), "utf8"), await counted()]).toEqual([damaged, 1]);
});

test.each([
  ["memory.json", 1],
  ["runs.json", 0],
  ["queue.json", 0],
])("%s from a newer version is named and left alone, and an ingest then exits with %i", async (name, code) => {
  const path = writeFile(join(memoryDir(), name), '{"version":2}');
  expect(await endSession(savedSession().say(topics.novel[0]))).toBeUndefined();
  await runJob();
  expect(await ingest(topics.taxes[0])).toMatchObject({ code });
  expect(readFileSync(path, "utf8")).toBe('{"version":2}');
  expect(await doctorOn("files")).toContain(`${name} has format version 2`);
});

test.each(["runs.json", "queue.json"])("a damaged %s is kept aside, and stops no session's ingest", async (name) => {
  writeFile(join(memoryDir(), name), "{");
  await endSession(savedSession().say(topics.novel[0]));
  await runJob();
  expect(await counted()).toBe(1);
  expect(await doctorOn("files")).toContain(`${name}.damaged-`);
});

test.each([
  ["not installed", () => ownCache([]), /^$/],
  ["damaged", () => ownCache() && truncateSync(weightsFile(), 1000), /the embedding model is damaged/],
])("with a model that is %s, a session waits until there is one", async (_, breakModel, logged) => {
  const sound = process.env.ATTRACTORFLOW_CACHE;
  await endSession(savedSession().say(topics.novel[0]));
  breakModel();
  expect(await runJob()).toEqual({ code: 0, stdout: "", stderr: "" });
  expect(await doctorOn("errors")).toMatch(logged);
  expect(await counted()).toBe(0);
  process.env.ATTRACTORFLOW_CACHE = sound;
  await runJob();
  expect([await counted(), await queued()]).toEqual([1, []]);
});

describe.skipIf(process.platform === "win32")("on a disk that takes no more", () => {
  const withoutRoom = (args, options) =>
    run("sh", ["-c", 'ulimit -f 1; exec "$0" "$@"', process.execPath, ...args], options);

  test("the memory stays as it was, and a session waits until there is room", async () => {
    await ingest(topics.novel[0]);
    const before = allStored();
    const args = [join(ROOT, "dist/cli.js"), "memory", "ingest", "-"];
    expect(await withoutRoom(args, { input: topics.taxes[0] })).toMatchObject(failure("EFBIG"));
    expect(allStored()).toBe(before);

    await endSession(savedSession().say(topics.react[0]));
    await withoutRoom([join(ROOT, "dist/hooks-job-memory.js")]);
    expect(await doctorOn("errors")).toContain("EFBIG");
    await runJob();
    expect(await counted()).toBe(2);
  });

  // Permissions do not bind root.
  test.skipIf(process.getuid?.() === 0)("a read-only memory is still read, and a change names the cause", async () => {
    await ingest(topics.novel[0]);
    chmodSync(memoryDir(), 0o500);
    onTestFinished(() => chmodSync(memoryDir(), 0o700));
    expect(await ingest(topics.taxes[0])).toMatchObject(failure("permission denied"));
    expect(await endSession(savedSession().say(topics.react[0]))).toBeUndefined();
    expect(await doctorOn("errors")).toContain("permission denied");
    expect((await attractor(["context"])).stdout).toContain("novel");
  });
});
