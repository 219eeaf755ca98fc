// One contract for both engines. The CLI engine runs the real client.
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, dirname, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { apiEngine, cliEngine } from "../../src/memory/proposers/engines/lazy";
import { modelProposer } from "../../src/memory/proposers/model-proposer";
import { buildUpdatePrompt } from "../../src/memory/proposers/prompts";
import { storeService } from "../../src/memory/service/service";
import { fileStore } from "../../src/memory/stores/file-store";
import { CLIENT, CLIENT_DIR, clientEnv, reply, scriptedApi } from "../support/client";
import { chat, raise, scriptedModel, seedsOf, writeFile } from "../support/memory";
import { attractor } from "../support/run";
import { scratchDir } from "../support/scratch";

async function using(script, env = {}) {
  const api = await scriptedApi(script);
  const variables = { ...clientEnv(api), PATH: CLIENT_DIR + delimiter + process.env.PATH, ...env };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(vi.unstubAllEnvs);
  return api;
}

const errorReply = (status, type, headers) =>
  reply({ status, headers, body: { type: "error", error: { type, message: "scripted" } } });
const textOf = (content) => (typeof content === "string" ? [content] : content.map(({ text }) => text));

describe.each([
  ["api", apiEngine],
  ["cli", cliEngine],
])("the %s engine", (name, makeEngine) => {
  async function memoryWith(options) {
    const memory = storeService(fileStore, modelProposer(makeEngine({ maxRetries: 1, ...options }), "claude-opus-5"));
    await memory.seed(seedsOf("Research", "Systems"));
    return memory;
  }
  const summary = { ...chat("They tuned a query."), vibes: [] };

  test("sends the same prompts in the same roles, and applies an update wrapped in prose", async () => {
    const api = await using(
      scriptedModel({ update: `Sure!\n\`\`\`json\n${JSON.stringify(raise("systems"))}\n\`\`\`` }),
    );
    const memory = await memoryWith();
    const { system, user } = buildUpdatePrompt(await memory.state(), "They tuned a query.", ["focused"]);
    expect(await memory.ingest(chat("Why is it slow?", "No index."))).toMatchObject({ basins_touched: ["systems"] });

    expect(api.requests.map(({ body }) => body.model)).toEqual([expect.stringContaining("haiku"), "claude-opus-5"]);
    const { body } = api.requests[1];
    expect(textOf(body.system)).toContain(system);
    expect(body.messages.filter(({ role }) => role === "user").flatMap(({ content }) => textOf(content))).toContain(
      user,
    );
    expect(body).toMatchObject({ max_tokens: 16_000 });
    expect([body.temperature, body.tools ?? []]).toEqual([undefined, []]);
    expect((await memory.history()).at(-1)).toMatchObject({ engine: name, model: "claude-opus-5" });
  });

  test("gets through a passing rate limit", async () => {
    await using([errorReply(429, "rate_limit_error", { "retry-after": "0" }), JSON.stringify(raise("systems"))]);
    expect(await (await memoryWith()).ingest(summary)).toMatchObject({ applied: true });
  });

  test.each([
    ["a refusal", reply({ content: JSON.stringify(raise("systems")), stopReason: "refusal" }), /refused/],
    ["a rate limit", errorReply(429, "rate_limit_error", { "retry-after": "0" }), /rate limit/],
    ["an overload", errorReply(529, "overloaded_error"), /overloaded/],
    ["a bad key", errorReply(401, "authentication_error"), /key or login/],
    ["a cut-off reply", reply({ content: '{"basin_updates": [{"id": "sys', stopReason: "max_tokens" }), /cut off/],
    ["a reply that is only prose", "I would rather not.", /holds no update/],
    ["a timeout", reply({ delay: 600_000 }), /timed out after 1 s/, { timeoutMs: 1000 }],
    ["no login", "unused", /no (key|login)/, {}, { ANTHROPIC_API_KEY: undefined }],
  ])("names %s, and changes nothing", async (_, turn, cause, options, env) => {
    await using(() => turn, env);
    const memory = await memoryWith(options);
    const before = await fileStore.read();
    await expect(memory.ingest(summary)).rejects.toThrow(cause);
    expect(await fileStore.read()).toEqual(before);
    expect(await memory.runs()).toMatchObject([{ applied: false, engine: name, error: expect.stringMatching(cause) }]);
  });
});

/** The real client behind a script that refuses --safe-mode, as those before 2.1.169 do. */
function olderClient() {
  const refusal = `case "$*" in *--safe-mode*) echo "error: unknown option '--safe-mode'" >&2; exit 1;; esac`;
  const path = writeFile(join(scratchDir(), "claude"), `#!/bin/sh\n${refusal}\nexec "${CLIENT}" "$@"\n`);
  chmodSync(path, 0o755);
  return dirname(path);
}

test.each([
  ["the client", () => CLIENT_DIR],
  ["an older client", olderClient],
])("%s runs no hook, reads no file that a prompt names, and saves no session", async (_, folder) => {
  const api = await using(["Hello."], { PATH: folder() + delimiter + process.env.PATH });
  const [fired, note] = [join(scratchDir(), "fired"), writeFile(join(scratchDir(), "note.txt"), "CONTENTS-OF-NOTE")];
  const hooks = { SessionStart: [{ hooks: [{ type: "command", command: `echo > "${fired}"` }] }] };
  mkdirSync(process.env.CLAUDE_CONFIG_DIR, { recursive: true });
  writeFile(join(process.env.CLAUDE_CONFIG_DIR, "settings.json"), { hooks });
  writeFile(join(process.env.CLAUDE_CONFIG_DIR, "CLAUDE.md"), "CONTENTS-OF-INSTRUCTIONS");
  expect(await cliEngine().call("Be brief.", `See @${note}`, "claude-opus-5", 100)).toBe("Hello.");
  expect(api.requests[0].text).not.toContain("CONTENTS-OF");
  expect([fired, join(process.env.CLAUDE_CONFIG_DIR, "projects")].filter(existsSync)).toEqual([]);
});

test("the pieces of a reply that the client had continued are joined", async () => {
  await using([reply({ content: '{"a": ', stopReason: "max_tokens" }), "1}"]);
  expect(JSON.parse(await cliEngine().call("Be brief.", "Go on", "claude-opus-5", 100))).toEqual({ a: 1 });
});

test("a missing client is named, and one that only an alias reaches is found", async () => {
  await using(["Hello."], { PATH: scratchDir() });
  const ask = () => cliEngine().call("Be brief.", "Go on", "claude-opus-5", 100);
  await expect(ask()).rejects.toThrow("Claude Code was not found");
  mkdirSync(join(process.env.HOME, ".local/bin"), { recursive: true });
  symlinkSync(CLIENT, join(process.env.HOME, ".local/bin/claude"));
  expect(await ask()).toBe("Hello.");
});

test("the client's login is used although a key is set", async () => {
  const api = await using(["Hello."], { CLAUDE_CODE_OAUTH_TOKEN: "scripted-login" });
  await cliEngine().call("Be brief.", "Go on", "claude-opus-5", 100);
  expect(api.requests.map(({ headers }) => [headers.authorization, headers["x-api-key"]])).toEqual([
    ["Bearer scripted-login", undefined],
  ]);
});

test.each([
  ["the API", ["ingest", "-", "--proposer", "api"], "ANTHROPIC_BASE_URL"],
  ["the Worker", ["show"], "ATTRACTOR_API_URL"],
])("%s is reached through the proxy that the environment names, unless it is on loopback", async (_, args, name) => {
  const asked = new Set();
  const proxy = createServer().on("connect", ({ url }, socket) => {
    asked.add(url);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  const address = `http://127.0.0.1:${proxy.address().port}`;
  const env = { https_proxy: address, http_proxy: address, no_proxy: "", ANTHROPIC_API_KEY: "k", ATTRACTOR_TOKEN: "t" };
  const ask = (url) => attractor(["memory", ...args], { input: "Tune the query", env: { ...env, [name]: url } });
  const api = await scriptedApi(scriptedModel());
  await ask(api.url);
  expect([...asked]).toEqual([]);
  // The same server, in a spelling that is not taken for loopback.
  const host = `[::ffff:7f00:1]:${new URL(api.url).port}`;
  await attractor(["memory", "forget", "--yes"]);
  await ask(`https://${host}`);
  expect([...asked]).toEqual([host]);
});
