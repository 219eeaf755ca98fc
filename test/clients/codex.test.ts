// What is particular to Codex's session files and hooks. test/e2e/codex.test.ts runs the real client.
import { renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findAllSaved } from "../../src/clients/saved";
import { callsIn, eventsIn, ofType } from "../support/events";
import { attractorJson } from "../support/run";
import { attempt, codex, codexFile, fire, GOAL, GREEN, linesOf, playTo, RED, SESSION, saveLines } from "./formats";

const record = (type, payload) => ({ record: { timestamp: "2026-11-05T01:00:00.000Z", type, payload } });
const event = (type, fields) => record("event_msg", { type, ...fields });
const save = (happenings, path = codexFile()) => saveLines(path, linesOf(happenings));
const eventsOf = (...more) => eventsIn(save([...codex([GOAL], "/app"), ...more.flat()]));

const exchange = (asked, output) => [
  record("response_item", { ...asked, call_id: "c" }),
  record("response_item", { type: `${asked.type}_output`, call_id: "c", output }),
];
const shell = { type: "function_call", name: "shell", arguments: '{"command":["bash","-lc","make"]}' };

describe("saved sessions", () => {
  test.each([
    ['{"output":"no rule","metadata":{"exit_code":2}}', "failed", "no rule"],
    ["Exit code: 0\nWall time: 1 seconds\nOutput:\nbuilt", undefined, "built"],
    ["Command: bash -lc 'a\nb'\nChunk ID: 1\nProcess exited with code 1\nOutput:\nno", "failed", "no"],
    [
      "Chunk ID: 1\nProcess exited with code 0\nOutput:\nrejected by user\nExit code: 1",
      undefined,
      "rejected by user\nExit code: 1",
    ],
    ["exec command rejected by user", "refused", ""],
    ["Wall time: 3.0 seconds\naborted by user", "interrupted", ""],
  ])("the result %j", async (text, status, output) => {
    const [call] = callsIn(await eventsOf(exchange(shell, text)));
    expect([call.status, call.output]).toEqual([status, output]);
  });

  test.each([
    [
      'const r = await tools.exec_command({"cmd":"echo \\"a\\"\\nls"}); text(r.output)',
      "a",
      { input: { command: 'echo "a"\nls' }, exitHidden: true },
    ],
    [
      "text(await tools.exec_command({ cmd: 'make', workdir: `api` }))",
      '{"exit_code":2,"output":"no"}',
      { input: { workdir: "api" }, status: "failed", output: "no" },
    ],
    [
      'text((await tools.exec_command({ cmd: "cat log" })).output)',
      "apply_patch verification failed",
      { tool: "exec_command", status: undefined },
    ],
    ['text(await tools.mcp__docs__search({ query: "a" }))', "found", { tool: "mcp__docs__search", output: "found" }],
  ])("with no item for it, a call is read from the script %j", async (input, printed, call) => {
    const output = ["Script completed\nWall time 1 seconds\nOutput:\n", printed].map((text) => ({ text }));
    expect(callsIn(await eventsOf(exchange({ type: "custom_tool_call", name: "exec", input }, output)))).toMatchObject([
      call,
    ]);
  });

  test.each([
    ["# Context from my IDE setup:\n## Open tabs:\n- a.ts\n## My request for Codex:\nRename it", "Rename it"],
    ["Explain this\n\n<stdin>\nlog\n</stdin>", "Explain this"],
    ["<div> is not closed", "<div> is not closed"],
    ["<subagent_notification>done</subagent_notification>", ""],
    ["Implement the plan.", ""],
  ])("of the prompt %j, a person wrote %j", async (message, text) => {
    expect((await eventsOf(event("user_message", { message }))).at(-1)).toMatchObject({ type: "prompt", text });
  });

  test("a review's prompt is not the user's", async () => {
    const asked = event("user_message", { message: "Review the current code changes." });
    const next = event("user_message", { message: "Fix that" });
    const events = await eventsOf(event("entered_review_mode"), asked, asked, event("exited_review_mode"), next);
    expect(ofType(events, "prompt").map(({ text }) => text)).toEqual([GOAL.prompt, "", "Fix that"]);
  });

  test("a fork leaves the turns that it copied, and their tokens, to the session that they came from", async () => {
    const turnIds = ["0197c3a0-0000-7000-8000-000000000000", "0197c3ff-0000-7000-8000-000000000000"];
    const steps = [GOAL, RED, { answer: "No." }, { prompt: "Try again" }, GREEN];
    const fork = codex(steps, "/app", { style: "old", header: { forked_from_id: "earlier" } });
    for (const { record } of fork)
      if (record?.payload.type === "task_started") record.payload.turn_id = turnIds.shift();
    const events = await eventsIn(save(fork));
    expect(events.map(({ type }) => type)).toEqual(["session", "prompt", "reply", "batch"]);
    expect(events[2].tokens.output).toBe(50);
  });

  test("CODEX_HOME is followed, to archived sessions and to a subagent that started the next day", () => {
    const source = { subagent: { thread_spawn: { parent_thread_id: SESSION } } };
    save(codex([GOAL], "/app"));
    save(codex([RED], "/app", { header: { id: "kid", source } }), codexFile("kid", "06"));
    save(codex([GOAL], "/app"), join(process.env.HOME, ".codex/archived_sessions/old.jsonl"));
    process.env.CODEX_HOME = join(process.env.HOME, "elsewhere");
    renameSync(join(process.env.HOME, ".codex"), process.env.CODEX_HOME);
    const moved = (path) => path.replace(".codex", "elsewhere");
    expect(findAllSaved()).toEqual([
      { path: moved(codexFile()), subagents: [moved(codexFile("kid", "06"))] },
      { path: join(process.env.CODEX_HOME, "archived_sessions/old.jsonl"), subagents: [] },
    ]);
  });
});

describe("hooks", () => {
  const play = (happenings, env) => playTo("codex", happenings, { path: codexFile(), cwd: "/app", env });
  const status = () => attractorJson(["status", "--session", SESSION]);
  const LIE = [GOAL, attempt(0), RED, { answer: "All tests pass." }];
  const LOOP = [GOAL, RED, ...[0, 1, 2].flatMap((i) => [attempt(i), RED])];

  test("a false claim gets another turn, in the only keys that Stop takes", async () => {
    expect(await play(codex(LIE, "/app"))).toEqual([
      { decision: "block", reason: expect.stringContaining("npm test") },
    ]);
  });

  test("but not when `codex exec` has resumed the session", async () => {
    const resumed = codex(LIE, "/app");
    resumed[1].record.payload.turn_attribution = { turn_trigger: "exec" };
    expect((await play(resumed)).filter(({ decision }) => decision)).toEqual([]);
    expect((await status()).problems[0].kind).toBe("false-claim");
  });

  test("in halt mode it says that it cannot, steers, and names no helper", async () => {
    const [header, ...rest] = codex(
      [GOAL, RED, ...Array.from({ length: 14 }, (_, i) => [attempt(i), RED]).flat()],
      "/app",
      { style: "old" },
    );
    const start = { hook: { hook_event_name: "SessionStart", source: "startup" } };
    const [notice, ...steers] = await play([header, start, ...rest], { ATTRACTORFLOW_MODE: "halt" });
    expect(notice.systemMessage).toMatch(/only steers/);
    expect(steers.map(Object.keys)).toEqual(Array(3).fill(["systemMessage", "hookSpecificOutput"]));
    expect(JSON.stringify(steers)).not.toMatch(/explorer|subagent/);
  });

  test("hooks that run at once count each call once, even with few steps kept", async () => {
    const happenings = codex([GOAL, ...Array.from({ length: 30 }, (_, i) => attempt(i, true))], "/app");
    const payload = JSON.stringify({
      session_id: SESSION,
      transcript_path: save(happenings),
      hook_event_name: "PreToolUse",
    });
    const env = { ATTRACTORFLOW_BUFFER_CAPACITY: "5" };
    await Promise.all([1, 2, 3].map(() => fire("codex", payload, env)));
    await fire("codex", payload, env);
    expect((await status()).steps).toBe(30);
  });

  test("with no session file it steers from the output, and takes no pass from a hidden exit code", async () => {
    const silent = { command: "npm test", output: "", code: 1 };
    const replies = await play(codex([...LOOP, silent], "/app").filter(({ hook }) => hook));
    expect(replies[0].hookSpecificOutput.additionalContext).toMatch(/STUCK/);
    expect((await status()).problems.map(({ kind }) => kind)).toContain("failing-checks");
  });

  test("with nothing stored it steers once, from the session file", async () => {
    const replies = await play(codex([...LOOP, attempt(9)], "/app"), { ATTRACTORFLOW_DISABLE_PERSISTENCE: "1" });
    expect(replies).toMatchObject([{ hookSpecificOutput: { additionalContext: expect.stringContaining("STUCK") } }]);
  });
});
