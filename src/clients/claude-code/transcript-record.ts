// The parts of a transcript's records that we read, as every client since 1.0 has written them.
import * as z from "zod/mini";
import { lenient, toolInput } from "../../steps/content";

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
  isSidechain: flag,
  isMeta: flag,
  isCompactSummary: flag,
  message: lenient(
    z.object({
      id: text,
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
  attachment: lenient(z.object({ type: z.literal("queued_command"), prompt: content })),
});

export type TranscriptRecord = z.infer<typeof recordSchema>;

type Unchecked = { type?: unknown; data?: { type?: unknown; agentId?: unknown; message?: object } } | null;
const READ_TYPES = new Set<unknown>(["user", "assistant", "system", "attachment"]);

/** Undefined for the client's bookkeeping, and for anything else that we do not know. */
export function parseRecord(value: unknown): TranscriptRecord | undefined {
  const { type, data } = (value as Unchecked) ?? {};
  // Some clients nest a subagent's records in the parent's file.
  if (type === "progress" && data?.type === "agent_progress") {
    return recordSchema.safeParse({ ...data.message, isSidechain: true, agentId: data.agentId }).data;
  }
  return READ_TYPES.has(type) ? recordSchema.safeParse(value).data : undefined;
}
