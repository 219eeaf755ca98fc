// The other end-to-end tests are only as good as this harness.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Anthropic from "@anthropic-ai/sdk";
import { expect, onTestFinished, test, vi } from "vitest";
import { agent, bash, claude, reply, runSession, scriptedApi, tool } from "../support/client";
import { scratchDir } from "../support/scratch";

test("the real client runs scripted Bash calls and a subagent, without the developer's variables", async () => {
  vi.stubEnv("DEVELOPER_SECRET", "leaked");
  onTestFinished(vi.unstubAllEnvs);
  const api = await scriptedApi(
    [
      ["Let me look.", bash('echo "$GREETING$DEVELOPER_SECRET" > note.txt'), bash("exit 3")],
      agent("READ-THE-NOTE and report"),
      "All done.",
    ],
    { "READ-THE-NOTE": [bash("cat note.txt"), ({ results }) => `It says "${results[0].text}".`] },
  );

  const session = await runSession(api, "Leave a note", { env: { GREETING: "hello" } });

  expect(session).toMatchObject({ code: 0, result: "All done." });
  expect(readFileSync(join(session.cwd, "note.txt"), "utf8")).toBe("hello\n");
  const order = api.requests.map(({ conversation }) => conversation);
  expect(order).toEqual(["main", "main", "READ-THE-NOTE", "READ-THE-NOTE", "main"]);
  const last = api.requestsOf("main").at(-1);
  expect(last.results.map(({ isError }) => isError)).toEqual([false, true, false]);
  expect(last.text).toContain('It says "hello".');
});

test("a plugin can be validated and loaded, and its hook's text is in the next request", async () => {
  const pluginDir = scratchDir();
  const output = { hookSpecificOutput: { hookEventName: "PostToolBatch", additionalContext: 'a "quoted" remark' } };
  const hook = { type: "command", command: "node", args: ["-p", JSON.stringify(JSON.stringify(output))] };
  const manifest = { name: "remark", version: "1.0.0", hooks: { PostToolBatch: [{ hooks: [hook] }] } };
  mkdirSync(join(pluginDir, ".claude-plugin"));
  writeFileSync(join(pluginDir, ".claude-plugin/plugin.json"), JSON.stringify(manifest));
  expect(await claude(["plugin", "validate", pluginDir])).toMatchObject({ code: 0 });

  const api = await scriptedApi([bash("true")]);
  await runSession(api, "Go", { pluginDir });
  expect(api.requests.map(({ text }) => text.includes('a "quoted" remark'))).toEqual([false, true]);
});

test("the API also answers without streaming, with errors and late", async () => {
  const api = await scriptedApi([["Hi", tool("Look", { at: 1 })], reply({ status: 529 }), reply({ delay: 600_000 })]);
  const { messages } = new Anthropic({ baseURL: api.url, apiKey: "scripted", maxRetries: 0 });
  const ask = (options) =>
    messages.create({ model: "any", max_tokens: 9, messages: [{ role: "user", content: "Hello" }] }, options);

  expect(await ask()).toMatchObject({ stop_reason: "tool_use", content: [{ text: "Hi" }, { input: { at: 1 } }] });
  await expect(ask()).rejects.toMatchObject({ status: 529 });
  await expect(ask({ timeout: 200 })).rejects.toThrow(/timed out/);
});
