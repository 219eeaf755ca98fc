// The Worker in the real Workers runtime, on loopback.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { installWorkerRuntime, startWorker } from "../../scripts/worker-runtime.mjs";
import { remoteService } from "../../src/memory/service/remote";
import { fileStore } from "../../src/memory/stores/file-store";
import topics from "../memory/topics.json";
import { reply, scriptedApi } from "../support/client";
import { allStored, chat, configure, savedSession, scriptedModel, seedsOf } from "../support/memory";
import { memoryContract } from "../support/memory-contract";
import { attractor, hook } from "../support/run";
import { ROOT, scratchDir } from "../support/scratch";
import { serve } from "../support/serve";

const TOKEN = "a-token-for-the-tests";
const KEY = "a-key-for-the-tests";
const ROUTES = [
  ...["GET /context", "GET /api/attractor/context", "GET /elsewhere"],
  ...["GET ", "PUT ", "DELETE ", "GET /history", "GET /runs", "POST /seed", "POST /basins", "DELETE /basins/systems"]
    .concat("POST /ingest", "POST /ingest-transcript", "OPTIONS /ingest")
    .map((route) => route.replace(" ", " /api/attractor")),
];

beforeAll(installWorkerRuntime);

/** Starts a Worker that can reach only a scripted API, and points the CLI and library at it. */
async function worker({ api, data = scratchDir(), env } = {}) {
  const model = api ?? (await scriptedApi(scriptedModel()));
  const script = readFileSync(join(ROOT, "dist/worker.mjs"), "utf8");
  const secrets = { ATTRACTOR_TOKEN: TOKEN, ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: model.url, ...env };
  const running = await startWorker({ script, port: 0, data, env: secrets });
  let stopping: Promise<void>;
  const stop = () => (stopping ??= running.stop());
  onTestFinished(stop);
  Object.assign(process.env, { ATTRACTOR_API_URL: running.url, ATTRACTOR_TOKEN: TOKEN });
  return { stop, data, ask: asker(running.url) };
}

const asker =
  (url) =>
  async (route, json, headers = { authorization: `Bearer ${TOKEN}` }) => {
    const [method, path] = route.split(" ");
    const body = typeof json === "string" || json instanceof ReadableStream ? json : JSON.stringify(json);
    const response = await fetch(url + path, { method, headers, body, duplex: "half" });
    const text = await response.text();
    return { status: response.status, body: text.startsWith("{") ? JSON.parse(text) : text };
  };

const refused = (status, cause) => ({ status, body: { error: expect.stringContaining(cause) } });

describe("as a memory", () => memoryContract((api) => worker({ api }).then(remoteService)));

test("every route refuses a missing, wrong or unconfigured token", async () => {
  const { ask } = await worker();
  await ask("POST /api/attractor/seed", { basins: seedsOf("Systems") });
  const wrong = ["Bearer ", TOKEN, `Basic ${TOKEN}`, `Bearer ${TOKEN}x`, `Bearer ${TOKEN.slice(0, -1)}x`];
  for (const route of ROUTES) {
    for (const headers of [{}, ...wrong.map((authorization) => ({ authorization }))]) {
      expect(await ask(route, undefined, headers), route).toEqual(refused(401, "missing or wrong"));
    }
  }
  expect((await ask("GET /context")).body).toContain("Systems");
  for (const secret of [undefined, "", " "]) {
    const { ask } = await worker({ env: { ATTRACTOR_TOKEN: secret } });
    for (const route of ROUTES) {
      for (const headers of [{}, { authorization: `Bearer ${secret}` }]) {
        expect(await ask(route, undefined, headers), route).toEqual(refused(500, "is not set"));
      }
    }
  }
});

test("an application can seed, ingest and read with plain HTTP requests", async () => {
  const { ask } = await worker();
  expect(await ask("GET /api/attractor/")).toMatchObject({ status: 200, body: { initialized: false } });
  expect(await ask("GET /context")).toEqual({ status: 200, body: "" });
  await ask("POST /api/attractor/seed", { basins: seedsOf("Research", "Systems") });
  const summary = { summary: "They tuned a query.", vibes: ["focused"], source: "chat", project: "shop" };
  expect((await ask("POST /api/attractor/ingest", summary)).body).toMatchObject({ basins_touched: ["systems"] });
  expect((await ask("POST /api/attractor/ingest", summary)).body).toEqual({
    applied: false,
    reason: "already counted",
  });
  const { body } = await ask("POST /api/attractor/ingest-transcript", chat("Why is it slow?", "No index."));
  expect(body).toMatchObject({ summary: "They tuned a query.", vibes: ["focused"], trajectory: "converging" });
  const { state } = (await ask("GET /api/attractor")).body;
  expect(state).toMatchObject({ updateCount: 2, meta: { totalConversations: 2, dominantBasin: "systems" } });
  expect((await ask("GET /context?project=shop")).body).toMatch(/\n- Systems[^\n]*\n<\/attractor-memory>$/);
  expect((await ask("GET /context?maxChars=50")).body).toBe("");
});

test("a bad request gets its cause, and no answer holds a secret", async () => {
  const echo = ({ headers }) =>
    reply({ status: 401, body: { error: { message: `bad ${headers.authorization.split(" ")[1]}` } } });
  const { ask } = await worker({ api: await scriptedApi(echo) });
  await ask("POST /api/attractor/seed", { basins: seedsOf("Systems") });
  const large = JSON.stringify({ summary: "a".repeat(2 ** 20) });
  for (const [route, body, status, cause] of [
    ["POST /seed", { basins: seedsOf("Other") }, 409, "needs force"],
    ["POST /seed", { basins: seedsOf("Other"), force: "yes" }, 400, '"force"'],
    ["POST /seed", { basins: [] }, 400, "no basins"],
    ["POST /basins", "{not json", 400, "not valid JSON"],
    ["POST /basins", { label: "Systems" }, 409, "already"],
    ["POST /basins", { label: "A", keywords: [1] }, 400, '"keywords.0"'],
    ["DELETE /basins/nothing", undefined, 404, "no basin"],
    ["POST /ingest", { summary: " " }, 400, "blank"],
    ["POST /ingest", large, 413, "1048576 bytes"],
    ["POST /ingest", large.repeat(20), 413, "1048576 bytes"],
    ["POST /ingest", new Blob([large]).stream(), 413, "1048576 bytes"],
    ["POST /ingest", { summary: "Fine." }, 502, "(HTTP 401): bad [redacted]"],
    ["POST /ingest-transcript", { messages: [{ role: "robot", content: "" }] }, 400, '"messages.0.role"'],
    ["PUT ", { memory: {}, force: true }, 400, '"memory.state"'],
    ["POST /trigger", {}, 404, "no such route"],
  ]) {
    expect(await ask(route.replace(" ", " /api/attractor"), body), route).toEqual(refused(status, cause));
  }
  expect((await ask("GET /api/attractor")).body.state).toMatchObject({ updateCount: 0, basins: [{ id: "systems" }] });
  expect(JSON.stringify(await ask("GET /api/attractor/runs"))).not.toContain(KEY);
});

test("a pushed memory survives a restart, two homes print the same context, and forget empties the disk", async () => {
  await attractor(["memory", "ingest", "-"], { input: topics.sourdough[0] });
  const local = await attractor(["context"]);
  const first = await worker();
  expect(await attractor(["memory", "push"])).toMatchObject({ code: 0 });
  expect((await attractor(["memory", "push"])).stderr).toContain("--force");
  await first.stop();

  const { ask, stop, data } = await worker({ data: first.data });
  const otherHome = { env: { HOME: scratchDir() } };
  expect(await attractor(["context"], otherHome)).toEqual(local);
  const ingest = (input) => attractor(["memory", "ingest", "-"], { ...otherHome, input });
  expect((await ingest(topics.sourdough[0])).stdout).toContain("already counted");
  await ingest(topics.postgres[0]);
  const [here, there] = [await attractor(["context"]), await attractor(["context"], otherHome)];
  expect(here).toEqual(there);
  expect(here.stdout).toContain("2 conversations");
  expect(here.stdout).toBe(`${(await ask("GET /context")).body}\n`);

  expect(allStored(data)).toMatch(/loaf/i);
  await attractor(["memory", "forget", "--yes"]);
  await stop();
  expect(allStored(data) + allStored()).not.toMatch(/sourdough|loaf/i);
});

test("hooks upload a session only with their own setting, and redact it first", async () => {
  const bodies = [];
  const url = await serve(async (request, response) => {
    bodies.push((await request.toArray()).join(""));
    response.end('{"applied": false}');
  });
  async function endSession(prompt) {
    const { sessionId, path, cwd } = savedSession().say(prompt);
    const payload = { hook_event_name: "SessionEnd", session_id: sessionId, transcript_path: path, cwd };
    await hook(payload, { env: { ATTRACTOR_API_URL: url, ATTRACTOR_TOKEN: TOKEN } });
    await expect.poll(allStored, { timeout: 60_000 }).toContain('"entries":[]');
  }
  await endSession(topics.novel[0]);
  expect([(await fileStore.read()).state.updateCount, bodies]).toEqual([1, []]);
  configure({ upload: true });
  await endSession("Connect with password=hunter2hunter2 to Postgres");
  expect(bodies).toEqual([expect.stringContaining("password=[redacted] to Postgres")]);
});

test("the CLI says when the Worker is down, silent, moved or not one, and refuses plain HTTP beyond loopback", async () => {
  const { stop } = await worker();
  const context = async (env) => {
    const { code, stdout, stderr } = await attractor(["context"], { env });
    expect([code, stdout]).toEqual([1, ""]);
    return stderr;
  };
  const from = async (handler) => context({ ATTRACTOR_API_URL: await serve(handler) });
  expect(await context({ ATTRACTOR_TOKEN: "another-token" })).toContain("401: the bearer token is missing or wrong");
  expect(await context({ ATTRACTOR_TOKEN: "" })).toContain("ATTRACTOR_TOKEN is not");
  const location = `${process.env.ATTRACTOR_API_URL}/api/attractor`;
  expect(await from((_, response) => response.writeHead(307, { location }).end())).toContain("answered 307");
  expect(await from((_, response) => response.end("<html>"))).toContain("not an AttractorFlow memory");
  expect(await from(() => {})).toContain("did not answer within 5 s");
  await stop();
  expect(await context()).toContain("cannot be reached: ECONNREFUSED");
  // Making a service sends nothing.
  for (const address of ["http://example.invalid", "http://127.0.0.1.example.invalid", "ftp://localhost", "nonsense"]) {
    process.env.ATTRACTOR_API_URL = address;
    expect(remoteService).toThrow("plain HTTP is allowed only to loopback");
  }
});

test("npm run worker serves on loopback with the environment's secrets, and stops with its runtime", async () => {
  const env = { ...process.env, ATTRACTOR_TOKEN: TOKEN };
  const child = spawn(process.execPath, [join(ROOT, "scripts/worker.mjs"), "--port", "0"], { env });
  onTestFinished(() => child.kill());
  const [line] = await once(child.stdout, "data");
  const ask = asker(/http:\/\/127\.0\.0\.1:\d+/.exec(line)[0]);
  expect(await ask("POST /api/attractor/ingest", { summary: "Hi" })).toEqual(
    refused(502, "ANTHROPIC_API_KEY is not set"),
  );
  child.kill();
  await expect.poll(() => ask("GET /context").catch(() => "stopped"), { timeout: 20_000 }).toBe("stopped");
});
