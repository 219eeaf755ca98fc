// The lines of a session file. Codex does not promise their format, so a field that is missing or strange reads as absent.
import * as z from "zod/mini";
import { readHead } from "../../files/files";
import { lenient } from "../content";

const text = lenient(z.string());
const anything = z.optional(z.unknown());
const tokens = z.catch(z.number(), 0);
const usage = lenient(
  z.object({
    input_tokens: tokens,
    cached_input_tokens: tokens,
    cache_write_input_tokens: tokens,
    output_tokens: tokens,
    total_tokens: tokens,
  }),
);

/** What Codex notes of a command or patch that has ended. Older versions put these fields in the payload itself. */
const ending = {
  status: text,
  command: anything,
  cwd: text,
  process_id: text,
  aggregated_output: text,
  exit_code: lenient(z.number()),
  changes: lenient(z.record(z.string(), z.object({ type: text, unified_diff: text, content: text, move_path: text }))),
  stderr: text,
};

const itemSchema = z.object({ type: text, id: text, content: anything, ...ending });

const recordSchema = z.object({
  type: z.string(),
  timestamp: text,
  payload: z.object({
    type: text,
    turn_id: text,
    turn_attribution: lenient(z.object({ turn_trigger: text })),
    role: text,
    content: anything,
    message: text,
    last_agent_message: text,
    call_id: text,
    name: text,
    namespace: text,
    arguments: anything,
    input: text,
    action: anything,
    output: anything,
    item: lenient(itemSchema),
    usage,
    info: lenient(z.object({ total_token_usage: usage, last_token_usage: usage })),
    error: lenient(z.object({ message: text })),
    ...ending,
  }),
});

export type SessionRecord = z.infer<typeof recordSchema>;
export type Payload = SessionRecord["payload"];
export type Item = z.infer<typeof itemSchema>;
export type Usage = NonNullable<Payload["usage"]>;

export const parseRecord = (value: unknown): SessionRecord | undefined => recordSchema.safeParse(value).data;

const spawn = lenient(z.object({ thread_spawn: z.object({ parent_thread_id: z.string() }) }));

const headerSchema = z.object({
  type: z.literal("session_meta"),
  payload: z.object({
    id: z.string(),
    session_id: text,
    forked_from_id: text,
    cwd: text,
    originator: text,
    source: lenient(z.union([z.string(), z.object({ subagent: spawn })])),
  }),
});

export interface Header {
  /** The file's own id, and that of the session which it is part of. They differ for a subagent. */
  id: string;
  sessionId: string;
  cwd?: string;
  headless: boolean;
  /** It opens with a copy of another session's turns. */
  forked: boolean;
}

export function parseHeader(value: unknown): Header | undefined {
  const header = headerSchema.safeParse(value).data?.payload;
  if (!header) return undefined;
  const { id, cwd, source, originator = "" } = header;
  const parent = typeof source === "object" ? source.subagent?.thread_spawn.parent_thread_id : undefined;
  // Reviewers and the like have sessions of their own, whose prompts no person wrote.
  const isInternal = typeof source === "object" && parent === undefined;
  return {
    id,
    sessionId: header.session_id ?? parent ?? id,
    cwd,
    headless: isInternal || source === "exec" || source === "mcp" || /^codex_(?:exec|sdk)/.test(originator),
    forked: header.forked_from_id !== undefined,
  };
}

/** The first line holds the system prompt, and may hold every tool's schema too. */
const HEADER_BYTES = [48 * 1024, 1024 * 1024];

export function readHeader(path: string): Header | undefined {
  try {
    for (const bytes of HEADER_BYTES) {
      const [line = "", rest] = readHead(path, bytes).trimStart().split("\n", 2);
      if (rest !== undefined) return parseHeader(JSON.parse(line));
    }
  } catch {
    // Whoever reads the whole file says what is wrong with it.
  }
  return undefined;
}
