// The parts of a transcript's records that we read, as every client since 1.0 has written them.
import * as z from "zod/mini";
import { lenient, toolInput } from "../content";

const text = lenient(z.string());
const flag = lenient(z.boolean());
const tokens = z.catch(z.number(), 0);

const block = z.object({
  type: z.string(),
  text,
  id: text,
  name: text,
  input: z.optional(toolInput),
  tool_use_id: text,
  content: z.optional(z.unknown()),
  is_error: flag,
});

const content = z.union([z.string(), z.array(block)]);

const recordSchema = z.object({
  type: z.string(),
  subtype: text,
  uuid: text,
  parentUuid: text,
  sessionId: text,
  agentId: text,
  cwd: text,
  timestamp: text,
  turnOrigin: text,
  entrypoint: text,
  isApiErrorMessage: flag,
  isSidechain: flag,
  isMeta: flag,
  isCompactSummary: flag,
  message: lenient(
    z.object({
      id: text,
      model: text,
      stop_reason: text,
      content,
      usage: lenient(
        z.object({
          input_tokens: tokens,
          output_tokens: tokens,
          cache_read_input_tokens: tokens,
          cache_creation_input_tokens: tokens,
        }),
      ),
    }),
  ),
  attachment: lenient(z.object({ type: z.string(), prompt: z.optional(content) })),
  /** The last record of `--output-format stream-json`. */
  result: text,
  is_error: flag,
});

export type TranscriptRecord = z.infer<typeof recordSchema>;

interface Unchecked {
  type?: unknown;
  data?: { type?: unknown; agentId?: unknown; message?: object };
  attachment?: { type?: unknown };
  session_id?: unknown;
  parent_tool_use_id?: unknown;
  isSynthetic?: unknown;
  error?: unknown;
}

const READ_TYPES = new Set<unknown>(["user", "assistant", "system", "result"]);
const READ_ATTACHMENTS = new Set<unknown>(["queued_command", "max_turns_reached"]);

/** Undefined for the client's bookkeeping, and for anything else that we do not know. */
export function parseRecord(value: Unchecked): TranscriptRecord | undefined {
  const { type, data, attachment, session_id: sessionId, parent_tool_use_id: agentId } = value;
  // Some clients nest a subagent's records in the parent's file.
  if (type === "progress" && data?.type === "agent_progress") {
    return recordSchema.safeParse({ ...data.message, isSidechain: true, agentId: data.agentId }).data;
  }
  if (!READ_TYPES.has(type) && !(type === "attachment" && READ_ATTACHMENTS.has(attachment?.type))) return undefined;
  if (sessionId === undefined || "parentUuid" in value) return recordSchema.safeParse(value).data;
  // The same records as `claude -p` prints them. A subagent is known there only by the call that started it.
  const renamed = {
    sessionId,
    agentId,
    isSidechain: Boolean(agentId),
    isMeta: value.isSynthetic,
    isApiErrorMessage: Boolean(value.error),
  };
  return recordSchema.safeParse({ ...value, ...renamed, entrypoint: "sdk-cli" }).data;
}

/** The name that a model has given the session, or the user. */
export function titleIn({ type, aiTitle, customTitle, summary }: Record<string, unknown>): string | undefined {
  const title = type === "summary" ? summary : (customTitle ?? aiTitle);
  return typeof title === "string" ? title : undefined;
}
