// What the client sends to a hook. Fields that we do not name are ignored.
import * as z from "zod/mini";
import type { ToolCall } from "../../events/events";
import { lenient, textOf, toolInput } from "../../steps/content";

const text = lenient(z.string());

const payloadSchema = z.object({
  session_id: z.string().check(z.minLength(1)),
  hook_event_name: text,
  transcript_path: text,
  cwd: text,
  agent_id: text,
  agent_type: text,
  agent_transcript_path: text,
  source: text,
  prompt: text,
  tool_use_id: text,
  error: text,
  last_assistant_message: text,
  stop_hook_active: lenient(z.boolean()),
  background_tasks: lenient(z.array(z.unknown())),
  tool_calls: z.optional(
    z.array(
      z.object({
        tool_name: z.string(),
        tool_use_id: z.string(),
        tool_input: toolInput,
        tool_response: z.optional(z.unknown()),
      }),
    ),
  ),
});

export type Payload = z.infer<typeof payloadSchema>;

export function parsePayload(json: string): Payload {
  let value: unknown;
  try {
    value = JSON.parse(json.replace(/^\ufeff/, ""));
  } catch {
    // The parser's own message quotes the text, which may be private.
    throw new Error(json.trim() ? "the payload is not valid JSON" : "the payload is empty");
  }
  const parsed = payloadSchema.safeParse(value);
  if (!parsed.success) throw new Error(`the payload has a bad value at "${parsed.error.issues[0]?.path.join(".")}"`);
  return parsed.data;
}

export const toolCalls = (payload: Payload): ToolCall[] =>
  (payload.tool_calls ?? []).map((call) => ({
    id: call.tool_use_id,
    tool: call.tool_name,
    input: call.tool_input,
    output: textOf(call.tool_response),
    flagged: false,
  }));
