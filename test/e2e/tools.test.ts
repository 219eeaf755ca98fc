// Checkpoints and the MCP server, in the real client.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { afterEach, expect, test, vi } from "vitest";
import { checkpointsOf } from "../../src/checkpoints/repository";
import { readStored } from "../../src/files/stored-file";
import { pendingSteps } from "../../src/monitor/vectors";
import { TRAJECTORY_FORMAT } from "../../src/sessions/format";
import { sessionFiles } from "../../src/sessions/sessions";
import { bash, CLIENT, clientEnv, runSession, scriptedApi, tool } from "../support/client";
import { contents, repo } from "../support/repo";
import { attractor, attractorJson } from "../support/run";
import { ROOT } from "../support/scratch";

const CLI = join(ROOT, "dist/cli.js");

// The background embedder has to finish before its store is removed.
afterEach(async () => {
  const pending = () => sessionFiles().some(({ path }) => pendingSteps(readStored(path, TRAJECTORY_FORMAT)) > 0);
  await vi.waitUntil(() => !pending(), 60_000);
});

const SUITE = `const broken = require("./cart.js");
for (let i = 0; i < 6; i++) require("node:test")("total " + i, () => require("node:assert").ok(i >= broken, "total " + i + " is wrong"));`;

test("an automatic checkpoint is named in a DIVERGING steer, and the agent restores it", async () => {
  const cwd = repo({ "cart.test.js": SUITE });
  const file_path = join(cwd, "cart.js");
  const breaking = (n) => [
    tool("Edit", { file_path, old_string: `= ${n - 1}`, new_string: `= ${n}` }),
    bash("node --test"),
  ];
  let offered = "";
  let fromOutside = {};
  const api = await scriptedApi([
    tool("Write", { file_path, content: "module.exports = 0;\n" }),
    bash("node --test"),
    // A real model takes seconds to answer, and this one would edit before the snapshot had been read.
    () => vi.waitUntil(() => checkpointsOf(cwd).length, 60_000).then(() => bash("ls")),
    ...[1, 2, 3, 4].flatMap(breaking),
    async ({ text }) => {
      offered = /DIVERGING.*`[^`]*cart.js`.*`attractor restore (\w+)`/.exec(text)?.[1];
      fromOutside = await attractor(["restore", offered, "--yes"], { cwd });
      return bash(`node "${CLI}" restore ${offered} --yes`);
    },
  ]);

  await runSession(api, "Add up the cart", { pluginDir: ROOT, cwd });

  const [automatic, undo] = checkpointsOf(cwd);
  expect(automatic).toMatchObject({ id: offered, kind: "automatic", position: { step: 2 } });
  expect(fromOutside).toMatchObject({ code: 1, stderr: expect.stringContaining("another agent is at work") });
  expect(contents(cwd)["cart.js"]).toBe("module.exports = 0;\n");
  // The session has ended, so it no longer stands in the way.
  await attractorJson(["restore", undo.id, "--yes"], { cwd });
  expect(contents(cwd)["cart.js"]).toBe("module.exports = 4;\n");
});

test("a server that the client starts, even through a shell, follows its session across /clear", async () => {
  const ask = tool("mcp__af__attractorflow_get_regime", {});
  const api = await scriptedApi([bash("ls"), bash("pwd"), ask, "Done.", bash("ls"), ask, "Done."]);
  const af = { command: "sh", args: ["-c", `"${process.execPath}" "${CLI}" mcp; exit`] };
  const args = [
    ...["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose", "--plugin-dir", ROOT],
    ...["--mcp-config", JSON.stringify({ mcpServers: { af } }), "--permission-mode", "acceptEdits"],
    ...["--allowedTools", `Bash,${ask.name}`],
  ];
  const client = spawn(CLIENT, args, { cwd: repo(), env: { ...process.env, ...clientEnv(api) } });
  const closed = once(client, "close");
  const prompts = ["Look around", "/clear", "Look again"];
  const say = (content) =>
    client.stdin.write(`${JSON.stringify({ type: "user", message: { role: "user", content } })}\n`);
  const sessions = [];
  say(prompts.shift());
  for await (const line of createInterface({ input: client.stdout })) {
    const { type, session_id } = JSON.parse(line);
    if (type !== "result") continue;
    sessions.push(session_id);
    if (prompts.length > 0) say(prompts.shift());
    else client.stdin.end();
  }
  await closed;

  expect(sessions[2]).not.toBe(sessions[0]);
  expect([3, 6].map((i) => JSON.parse(api.requests[i].results.at(-1).text))).toMatchObject([
    { sessionId: sessions[0], steps: 2 },
    { sessionId: sessions[2], steps: 1 },
  ]);
});
