import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parsePayload, toolCalls } from "../../src/clients/claude-code/payload";
import { readTranscript } from "../../src/clients/claude-code/transcript";
import { grep, read, saveFile, stuckRun, transcriptLines } from "../support/runs";
import { ROOT } from "../support/scratch";

async function eventsIn(path, options) {
  const events = [];
  for await (const event of readTranscript(path, options)) events.push(event);
  return events;
}
const eventsOf = (text) => eventsIn(saveFile(text));
const callsIn = (events) => events.flatMap(({ calls = [] }) => calls);
const lines = transcriptLines(["Fix the cart – 日本語", [read("a", "one"), grep("b")], ...stuckRun(2)]);

test("one response's calls are one batch, with their results", async () => {
  const batches = (await eventsOf(lines.join("\n"))).filter(({ type }) => type === "batch");
  expect(batches.map(({ calls }) => calls.length)).toEqual([2, 1, 1, 1, 1, 1]);
  expect(batches[0].calls[0]).toEqual({
    id: "toolu_1",
    tool: "Read",
    input: { file_path: "/app/a" },
    output: "one",
    flagged: false,
  });
  expect(batches[1].calls[0].flagged).toBe(true);
});

test.each([
  ["a BOM and CRLF", `\ufeff${lines.join("\r\n")}\r\n`],
  ["blank lines", `\n${lines.join("\n  \n")}\n\n`],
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
  expect(await eventsOf(text)).toEqual(await eventsOf(lines.join("\n")));
});

test("a line longer than a read, or than the limit, costs at most itself", async () => {
  const long = (size) =>
    transcriptLines([read("big", "é".repeat(size))]).map((line) =>
      line.replace("toolu_1", "big").replace("msg_0", "big"),
    );
  expect(callsIn(await eventsOf([...long(600_000), ...lines].join("\n")))[0].output).toBe("é".repeat(600_000));
  const calls = callsIn(await eventsOf([...long(34_000_000), ...lines].join("\n")));
  expect(calls.map(({ output }) => output === null)).toEqual([true, ...Array(7).fill(false)]);
});

test("a line torn anywhere costs only itself", async () => {
  await fc.assert(
    fc.asyncProperty(fc.nat(lines.length - 1), fc.nat(), async (at, cut) => {
      const torn = lines.with(at, lines[at].slice(0, cut % lines[at].length));
      expect(callsIn(await eventsOf(torn.join("\n")))).toEqual(
        callsIn(await eventsOf(lines.toSpliced(at, 1).join("\n"))),
      );
    }),
    { seed: 2, numRuns: 50 },
  );
});

test("any value in any field is read or skipped, and never throws", async () => {
  const value = fc.jsonValue({ maxDepth: 2 });
  const block = fc.record({
    type: fc.constantFrom("text", "tool_use", "tool_result", "image"),
    id: value,
    name: value,
    input: value,
    content: value,
    text: value,
  });
  const message = fc.oneof(value, fc.record({ id: value, usage: value, content: fc.oneof(value, fc.array(block)) }));
  const record = fc.record({
    type: fc.constantFrom("user", "assistant", "progress", "attachment"),
    message,
    data: value,
    attachment: value,
    timestamp: value,
    agentId: value,
  });
  await fc.assert(
    fc.asyncProperty(fc.array(record), async (records) => {
      const events = await eventsOf([...records.map((each) => JSON.stringify(each)), ...lines].join("\n"));
      expect(events[0].type).toBe("session");
      expect(
        callsIn(events)
          .slice(-7)
          .map(({ id }) => id),
      ).toEqual([1, 2, 3, 4, 5, 6, 7].map((n) => `toolu_${n}`));
    }),
    { seed: 3, numRuns: 100 },
  );
});

test("usage is counted once for a response", async () => {
  const record = (text, output_tokens) =>
    JSON.stringify({
      type: "assistant",
      message: { id: "m", content: [{ type: "text", text }], usage: { input_tokens: 5, output_tokens } },
    });
  const replies = (await eventsOf([record("One.", 1), record("Two.", 9)].join("\n"))).filter(
    ({ type }) => type === "reply",
  );
  expect(replies).toMatchObject([{ text: "One.\nTwo.", tokens: { input: 5, output: 9, cacheRead: 0 } }]);
});

const SAMPLES = join(ROOT, "../shared/samples");

describe.skipIf(!existsSync(SAMPLES))("samples from real clients", () => {
  test("each transcript has the calls, failures and prompts that it is known to have", async () => {
    const { files } = JSON.parse(readFileSync(join(SAMPLES, "transcripts/EXPECTED.json"), "utf8"));
    for (const [name, known] of Object.entries(files)) {
      const events = await eventsIn(join(SAMPLES, "transcripts", name));
      const calls = callsIn(events);
      expect({
        name,
        calls: calls.length,
        failed: calls.filter(({ flagged }) => flagged).length,
        inSubagents: callsIn(events.filter(({ agentId }) => agentId)).length,
        unanswered: calls.filter(({ output }) => output === null).length,
        prompts: events.filter(({ type, agentId }) => type === "prompt" && !agentId).length,
      }).toEqual({
        name,
        calls: known.tool_calls + known.nested_progress_tool_calls,
        failed: known.failed_tool_calls + known.nested_progress_failed,
        inSubagents: known.sidechain_tool_calls + known.nested_progress_tool_calls,
        unanswered: known.calls_without_result,
        prompts: known.human_prompts,
      });
    }
  });

  test("each hook payload parses", () => {
    const folder = join(SAMPLES, "hook-payloads");
    for (const name of readdirSync(folder)) {
      const payload = parsePayload(readFileSync(join(folder, name), "utf8"));
      expect(toolCalls(payload).length > 0, name).toBe(name.startsWith("PostToolBatch"));
    }
  });
});
