// ATIF 1, Harbor's format for a finished run of any agent. It is one JSON document, and has no hooks.
import { basename } from "node:path";
import * as z from "zod/mini";
import type { AgentEvent, SavedEvent, ToolCall } from "../../events/events";
import { decodeText } from "../../files/files";
import type { Client, Source } from "../client";
import { lenient, textOf, toolInput, wordsOf } from "../content";
import { readAnyResult } from "../results";

const MAX_BYTES = 256 * 1024 * 1024;

const text = lenient(z.string());
const tokens = z.catch(z.number(), 0);

const stepSchema = z.object({
  source: z.string(),
  timestamp: text,
  message: z.optional(z.unknown()),
  is_copied_context: lenient(z.boolean()),
  tool_calls: z.nullish(
    z.array(z.object({ tool_call_id: z.string(), function_name: z.string(), arguments: toolInput })),
  ),
  observation: lenient(
    z.object({ results: z.array(z.object({ source_call_id: text, content: z.optional(z.unknown()) })) }),
  ),
  metrics: lenient(z.object({ prompt_tokens: tokens, completion_tokens: tokens, cached_tokens: tokens })),
  extra: lenient(z.object({ cwd: text })),
});

const runSchema = z.object({ session_id: text, trajectory_id: text, steps: z.array(stepSchema) });

const fileSchema = z.extend(runSchema, {
  schema_version: z.string(),
  agent: lenient(z.object({ extra: lenient(z.object({ cwd: text })) })),
  subagent_trajectories: z.nullish(z.array(runSchema)),
});

type AtifStep = z.infer<typeof stepSchema>;

export const atif: Client = {
  name: "atif",
  title: "ATIF",
  saved: { recognises: (head) => /"schema_version":\s*"ATIF-v/.test(head), read },
};

async function* read({ path, bytes }: Source): AsyncGenerator<SavedEvent> {
  const file = await parse(bytes);
  const project = file.agent?.extra?.cwd ?? file.steps.find(({ extra }) => extra?.cwd)?.extra?.cwd ?? null;
  yield {
    type: "session",
    sessionId: file.session_id ?? basename(path, ".json"),
    agentId: null,
    project,
    headless: true,
  };
  const events = [
    ...(file.subagent_trajectories ?? []).flatMap((run, i) =>
      eventsOf(run.steps, run.trajectory_id ?? run.session_id ?? `${i + 1}`),
    ),
    ...eventsOf(file.steps, null),
  ];
  yield* events.every(({ at }) => at > 0) ? events.sort((a, b) => a.at - b.at) : events;
}

async function parse(bytes: Source["bytes"]) {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of bytes) {
    size += chunk.length;
    if (size > MAX_BYTES) throw new Error(`it is over ${MAX_BYTES / 2 ** 20} MB, the limit for an ATIF file`);
    chunks.push(chunk);
  }
  const json = decodeText(Buffer.concat(chunks));
  if (!/"schema_version":\s*"ATIF-v1\./.test(json)) throw new Error("only version 1 of ATIF can be read");
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    throw new Error("it starts as an ATIF file, but is not valid JSON; it may have been cut short");
  }
  const parsed = fileSchema.safeParse(value);
  if (!parsed.success)
    throw new Error(`it is not valid ATIF: bad value at "${parsed.error.issues[0]?.path.join(".")}"`);
  return parsed.data;
}

function eventsOf(all: AtifStep[], agentId: string | null): AgentEvent[] {
  const steps = all.filter((step) => !step.is_copied_context && step.source !== "system");
  return steps.flatMap((step, i): AgentEvent[] => {
    const moment = { agentId, at: Date.parse(step.timestamp ?? "") || 0 };
    const said = wordsOf(step.message).trim();
    // Converters keep the text that a client adds to the conversation, as a block in JSON or inside a tag.
    if (step.source === "user")
      return /^(?:\{"type":|<[\w-]+>|$)/.test(said) ? [] : [{ type: "prompt", text: said, ...moment }];

    const {
      prompt_tokens: input = 0,
      completion_tokens: output = 0,
      cached_tokens: cacheRead = 0,
    } = step.metrics ?? {};
    const reply: AgentEvent = {
      type: "reply",
      text: said,
      tokens: { input: input - cacheRead, output, cacheRead, cacheWrite: 0 },
      ...moment,
    };
    const calls = callsOf(step);
    if (calls.length > 0) return [reply, { type: "batch", calls, cwd: step.extra?.cwd, ...moment }];
    return said && steps[i + 1]?.source !== "agent" ? [reply, { type: "final", text: said, ...moment }] : [reply];
  });
}

function callsOf({ tool_calls: calls, observation }: AtifStep): ToolCall[] {
  const results = observation?.results ?? [];
  return (calls ?? []).map(({ tool_call_id: id, function_name: tool, arguments: input }, i) => {
    const result =
      results.find(({ source_call_id: source }) => source === id) ??
      (results[i]?.source_call_id ? undefined : results[i]);
    if (!result) return { id, tool, input, output: "", status: "interrupted" };
    const content = textOf(result.content);
    // The format has no error flag, so Harbor notes one in the text. It also repeats the output under `[stdout]`.
    const [output = ""] = content.split(/\n+\[(?:stdout|metadata|error)\]/, 1);
    return { id, tool, input, ...readAnyResult(output, content.includes("[error] tool reported failure")) };
  });
}
