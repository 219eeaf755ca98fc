// One contract for both engines. The CLI engine runs the real client.
import { existsSync, mkdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { apiEngine, cliEngine } from "../../src/memory/proposers/engines/lazy";
import { modelProposer } from "../../src/memory/proposers/model-proposer";
import { buildUpdatePrompt } from "../../src/memory/proposers/prompts";
import { storeService } from "../../src/memory/service/service";
import { fileStore } from "../../src/memory/stores/file-store";
import { CLIENT_DIR, clientEnv, reply, scriptedApi } from "../support/client";
import { chat, raise, scriptedModel, seedsOf, writeFile } from "../support/memory";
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
    expect(body).toMatchObject({ max_tokens: 4000 });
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

test("the client runs no hook, reads no file that a prompt names, and saves no session", async () => {
  const api = await using(["Hello."]);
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

test("a missing client is named", async () => {
  await using([], { PATH: scratchDir() });
  await expect(cliEngine().call("a", "b", "c", 1)).rejects.toThrow("`claude` program is not on PATH");
});
