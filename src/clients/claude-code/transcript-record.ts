// The parts of a transcript's records that we read, as every client since 1.0 has written them. A field of the wrong
// type reads as absent. A history has millions of records, and a schema library took longer over them than JSON did.

type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const text = (value: unknown) => (typeof value === "string" ? value : undefined);
const tokens = (value: unknown) => (typeof value === "number" ? value : 0);

const readBlock = (block: Fields) => ({
  type: block.type,
  text: text(block.text),
  id: text(block.id),
  name: text(block.name),
  input: isFields(block.input) ? block.input : {},
  tool_use_id: text(block.tool_use_id),
  content: block.content,
  is_error: block.is_error === true,
});

export type Block = ReturnType<typeof readBlock>;

const readContent = (content: unknown): string | Block[] | undefined =>
  Array.isArray(content) ? content.filter(isFields).map(readBlock) : text(content);

function readMessage({ id, model, stop_reason, content: given, usage }: Fields) {
  const content = readContent(given);
  if (content === undefined) return undefined;
  return {
    id: text(id),
    model: text(model),
    stop_reason: text(stop_reason),
    content,
    tokens: isFields(usage) ? readUsage(usage) : undefined,
  };
}

const readUsage = (usage: Fields) => ({
  input: tokens(usage.input_tokens),
  output: tokens(usage.output_tokens),
  cacheRead: tokens(usage.cache_read_input_tokens),
  cacheWrite: tokens(usage.cache_creation_input_tokens),
});

const readRecord = (record: Fields) => ({
  type: record.type,
  subtype: text(record.subtype),
  uuid: text(record.uuid),
  parentUuid: text(record.parentUuid),
  sessionId: text(record.sessionId),
  agentId: text(record.agentId),
  cwd: text(record.cwd),
  timestamp: text(record.timestamp),
  turnOrigin: text(record.turnOrigin),
  entrypoint: text(record.entrypoint),
  isApiErrorMessage: record.isApiErrorMessage === true,
  isSidechain: record.isSidechain === true,
  isMeta: record.isMeta === true,
  isCompactSummary: record.isCompactSummary === true,
  message: isFields(record.message) ? readMessage(record.message) : undefined,
  attachment: isFields(record.attachment)
    ? { type: record.attachment.type, prompt: readContent(record.attachment.prompt) }
    : undefined,
  /** The last record of `--output-format stream-json`. */
  result: text(record.result),
  is_error: record.is_error === true,
});

export type TranscriptRecord = ReturnType<typeof readRecord>;

interface Unchecked extends Fields {
  type?: unknown;
  data?: { type?: unknown; agentId?: unknown; message?: unknown };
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
    if (!isFields(data.message) || !READ_TYPES.has(data.message.type)) return undefined;
    return Object.assign(readRecord(data.message), { isSidechain: true, agentId: text(data.agentId) });
  }
  if (!READ_TYPES.has(type) && !(type === "attachment" && READ_ATTACHMENTS.has(attachment?.type))) return undefined;
  if (sessionId === undefined || "parentUuid" in value) return readRecord(value);
  // The same records as `claude -p` prints them. A subagent is known there only by the call that started it.
  const renamed = {
    sessionId,
    agentId,
    isSidechain: Boolean(agentId),
    isMeta: value.isSynthetic,
    isApiErrorMessage: Boolean(value.error),
  };
  return readRecord({ ...value, ...renamed, entrypoint: "sdk-cli" });
}

/** The name that a model has given the session, or the user. */
export function titleIn({ type, aiTitle, customTitle, summary }: Record<string, unknown>): string | undefined {
  const title = type === "summary" ? summary : (customTitle ?? aiTitle);
  return typeof title === "string" ? title : undefined;
}
