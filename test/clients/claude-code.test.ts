// What is particular to Claude Code's transcripts. contract.test.ts has what it shares with the other clients.
import { expect, test } from "vitest";
import { callsIn, eventsIn, ofType } from "../support/events";
import { grep, read, saveFile, stuckRun, transcriptLines } from "../support/runs";

const eventsOf = (text) => eventsIn(saveFile(text));
const eventsOfRecords = (records) => eventsOf(records.map((record) => JSON.stringify(record)).join("\n"));
const lines = transcriptLines(["Fix the cart – 日本語", [read("a", "one"), grep("b")], ...stuckRun(2)]);

test("one response's calls are one batch, with their results", async () => {
  const batches = ofType(await eventsOf(lines.join("\n")), "batch");
  expect(batches.map(({ calls }) => calls.length)).toEqual([2, 1, 1, 1, 1, 1]);
  expect(batches[0].calls[0]).toMatchObject({ id: "toolu_1", tool: "Read", output: "one", status: undefined });
  expect(batches[1].calls[0].status).toBe("failed");
});

test.each([
  ["two records on a line", `${lines[0]}${lines.slice(1).join("\n")}`],
  [
    "a torn record before a whole one",
    `${lines[0]}\n{"type":"user","message":{"content":"cut sho${lines.slice(1).join("\n")}`,
  ],
  ["history written again", [...lines, ...lines.slice(1)].join("\n")],
  ["a result before its call", [...lines.slice(0, -2), lines.at(-1), lines.at(-2)].join("\n")],
  [
    "records that we do not know",
    [lines[0], '{"type":"api-request-blob","message":{"content":"no"}}', "null", "[1]", ...lines.slice(1)].join("\n"),
  ],
])("%s changes nothing", async (_, text) => {
  expect(callsIn(await eventsOf(text))).toEqual(callsIn(await eventsOf(lines.join("\n"))));
});

test("a line longer than a read, or than the limit, costs at most itself", async () => {
  const long = (size) =>
    transcriptLines([read("big", "é".repeat(size))]).map((line) =>
      line.replace("toolu_1", "big").replace("msg_0", "big"),
    );
  expect(callsIn(await eventsOf([...long(600_000), ...lines].join("\n")))[0].output).toBe("é".repeat(600_000));
  const calls = callsIn(await eventsOf([...long(34_000_000), ...lines].join("\n")));
  expect(calls.map(({ status }) => status === "interrupted")).toEqual([true, ...Array(7).fill(false)]);
});

test("usage is counted once for a response that is written a block at a time", async () => {
  const record = (text, output_tokens) => ({
    type: "assistant",
    message: { id: "m", content: [{ type: "text", text }], usage: { input_tokens: 5, output_tokens } },
  });
  expect(ofType(await eventsOfRecords([record("One.", 1), record("Two.", 9)]), "reply")).toMatchObject([
    { text: "One.\nTwo.", tokens: { input: 5, output: 9, cacheRead: 0 } },
  ]);
});

const streamed = (type, fields) => ({ type, session_id: "job", ...fields });
const INIT = streamed("system", { subtype: "init", cwd: "/app" });

function exchange(id, name, parent_tool_use_id = null) {
  const call = { id: `msg_${id}`, content: [{ type: "tool_use", id, name, input: {} }] };
  const result = { content: [{ type: "tool_result", tool_use_id: id, content: "done" }] };
  return [
    streamed("assistant", { message: call, parent_tool_use_id }),
    streamed("user", { message: result, parent_tool_use_id }),
  ];
}

test("in stream-json, a subagent's calls are its own, and hooks' reports hide nothing", async () => {
  const [delegation, report] = exchange("task", "Agent");
  const hookReport = streamed("system", { subtype: "hook_started" });
  const events = await eventsOfRecords([hookReport, INIT, delegation, ...exchange("inner", "Read", "task"), report]);
  expect(events[0]).toMatchObject({ sessionId: "job", project: "/app" });
  expect(ofType(events, "batch").map(({ agentId, calls }) => [agentId, calls[0].tool])).toEqual([
    ["task", "Read"],
    [null, "Agent"],
  ]);
});

test.each([
  [{ subtype: "error_max_turns", is_error: true }, "turn-limit"],
  [{ subtype: "success", is_error: true, result: "API Error: 529" }, "error"],
])("in stream-json, the result %j ends the run early", async (result, cause) => {
  const events = await eventsOfRecords([INIT, ...exchange("a", "Read"), streamed("result", result)]);
  expect(events.at(-1)).toMatchObject({ type: "abort", cause });
});
