// Reads a saved transcript, or what `claude -p` streams, into the events that the hooks saw as it was written.
import { basename, dirname } from "node:path";
import type { Reply, SavedEvent, SessionInfo, ToolCall } from "../../events/events";
import { readJsonLines } from "../../files/json-lines";
import type { Source } from "../client";
import { textOf, wordsOf } from "../content";
import { isHeadless } from "./environment";
import { humanText, INTERRUPTED } from "./prompts";
import { type Result, readResult } from "./results";
import { type Block, parseRecord, type TranscriptRecord, titleIn } from "./transcript-record";

type Moment = Pick<Reply, "agentId" | "at">;

/** A model response whose records and results are still arriving. */
interface Response {
  id: string | undefined;
  reply: Reply;
  calls: ToolCall[];
  at: number;
  cwd?: string;
  /** It was cut off by the limit on tokens, or the like. */
  unfinished?: boolean;
}

const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const MAX_EARLY_RESULTS = 64;
const NO_TOKENS = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
/** The client saves its own requests, such as the one for a summary, as if a subagent had made them. */
const CLIENT_AGENT = /^a(?:compact|prompt_suggestion|side_question)-/;

const CLIENT_KEYS = ["sessionId", "leafUuid", "messageId", "session_id"];

export async function* readTranscript({ path, bytes, onUnreadable }: Source): AsyncGenerator<SavedEvent> {
  const reader = new EventReader(path);
  let isOurs = false;
  let unreadable = 0;
  let isUtf16 = false;
  async function* watched() {
    for await (const chunk of bytes) {
      isUtf16 ||= !isOurs && /^.{0,3}\0.\0.\0/s.test(chunk.toString("latin1", 0, 16));
      yield chunk;
    }
  }
  const skip = () => (isOurs ? onUnreadable?.() : unreadable++);
  for await (const values of readJsonLines(watched(), skip)) {
    for (const value of values as Record<string, unknown>[]) {
      const record = parseRecord(value);
      isOurs ||= record !== undefined || CLIENT_KEYS.some((key) => key in value);
      if (record) reader.add(record);
      else if (isOurs) reader.name(value);
      else unreadable++;
    }
    yield* reader.events.splice(0);
  }
  // A real transcript may be empty, or hold only the client's bookkeeping.
  if (!isOurs && isUtf16) throw new Error("it is in UTF-16, and transcripts are UTF-8; save it as UTF-8");
  if (!isOurs && unreadable > 0)
    throw new Error(
      "it is not a saved session: neither a transcript, which has one JSON record on each line, nor an ATIF file",
    );
  for (; unreadable > 0; unreadable--) onUnreadable?.();
  reader.finish();
  yield* reader.events;
}

class EventReader {
  readonly events: SavedEvent[] = [];
  private title: { text: string; leaf?: unknown } | undefined;
  private session: SessionInfo | undefined;
  private readonly responses = new Map<string | null, Response>();
  private readonly unanswered = new Map<string, ToolCall>();
  private readonly earlyResults = new Map<string, Result>();
  /** Ids of calls and of finished responses: a resumed session may write its history again. */
  private readonly seen = new Set<string>();
  private readonly sidechains = new Map<string, string>();

  constructor(private readonly path: string) {}

  add(record: TranscriptRecord): void {
    // `claude -p` reports its hooks before it says where it is.
    if (record.type === "system" && record.subtype?.startsWith("hook_")) return;
    this.begin(record);
    if (CLIENT_AGENT.test(this.session?.agentId ?? record.agentId ?? "")) return;
    if (this.title?.leaf !== undefined && this.title.leaf === record.uuid) this.title.leaf = undefined;
    const moment = { agentId: this.agentOf(record), at: Date.parse(record.timestamp ?? "") || 0 };
    const { message, attachment } = record;
    const blocks = Array.isArray(message?.content) ? message.content : [];
    const results = blocks.filter((block) => block.type === "tool_result");

    if (record.isApiErrorMessage) this.abort("error", moment, wordsOf(message?.content));
    else if (record.type === "assistant" && message) this.addResponse(message, moment);
    else if (results.length > 0) {
      for (const { tool_use_id: id = "", content, is_error } of results)
        this.addResult(id, readResult(textOf(content), is_error));
      Object.assign(this.responses.get(moment.agentId) ?? {}, { at: moment.at, cwd: record.cwd });
      if (wordsOf(blocks).startsWith(INTERRUPTED)) this.abort("user", moment);
    } else if (record.subtype === "compact_boundary") {
      this.close(moment.agentId, false);
      this.events.push({ type: "compaction", ...moment });
    } else if (attachment?.type === "max_turns_reached" || record.subtype === "error_max_turns")
      this.abort("turn-limit", moment);
    else if (record.type === "result") this.endJob(record, moment);
    else if (record.type !== "system" && !record.isMeta && !record.isCompactSummary) this.addPrompt(record, moment);
  }

  /** A summary may be of another session, and says so only by naming its last record. */
  name(value: Record<string, unknown>): void {
    const text = titleIn(value);
    if (text && (value.type !== "summary" || !this.title || this.title.leaf !== undefined))
      this.title = { text, leaf: value.leafUuid };
  }

  finish(): void {
    this.begin();
    // Subagents first, since their parent waits for them.
    for (const agentId of [...this.responses.keys()].sort((a, b) => Number(a === null) - Number(b === null)))
      this.close(agentId);
    if (this.title && this.title.leaf === undefined) this.events.push({ type: "title", text: this.title.text });
  }

  private addPrompt({ type, message, attachment, turnOrigin }: TranscriptRecord, moment: Moment): void {
    const raw = wordsOf(type === "user" ? message?.content : attachment?.prompt);
    if (raw.startsWith(INTERRUPTED)) this.abort("user", moment);
    const text = turnOrigin === "task_notification" ? undefined : humanText(raw);
    if (text === undefined && !raw.startsWith("<task-notification>")) return;
    this.close(moment.agentId);
    this.events.push({ type: "prompt", text: text ?? "", ...moment });
  }

  private abort(cause: "error" | "turn-limit" | "user", moment: Moment, text?: string): void {
    this.close(moment.agentId, false);
    this.events.push({ type: "abort", cause, text, ...moment });
  }

  private endJob({ is_error: failed, result }: TranscriptRecord, moment: Moment): void {
    if (failed) this.abort("error", moment, result);
    else this.close(moment.agentId);
  }

  private begin(first?: TranscriptRecord): void {
    if (this.session) return;
    const name = basename(this.path, ".jsonl");
    const namedAgent = /^agent-(.+)/.exec(name)?.[1];
    const parent = basename(dirname(this.path)) === "subagents" ? basename(dirname(dirname(this.path))) : name;
    // A forked session's first records carry the old id, so the client's own file name is the better guide.
    const sessionId = UUID.test(parent) ? parent : (first?.sessionId ?? parent);
    const agentId = namedAgent ?? (first?.isSidechain ? first.agentId : undefined) ?? null;
    this.session = {
      type: "session",
      sessionId,
      agentId,
      project: first?.cwd ?? null,
      headless: isHeadless(first?.entrypoint ?? ""),
    };
    this.events.push(this.session);
  }

  private agentOf({ isSidechain, agentId, uuid, parentUuid }: TranscriptRecord): string | null {
    if (this.session?.agentId) return this.session.agentId;
    if (!isSidechain) return null;
    if (agentId) return agentId;
    // The oldest clients mix their subagents into the main file, with only the parent links to tell them apart.
    const chain = this.sidechains.get(parentUuid ?? "") ?? `sidechain-${uuid?.slice(0, 8)}`;
    if (uuid) this.sidechains.set(uuid, chain);
    return chain;
  }

  private addResponse(message: NonNullable<TranscriptRecord["message"]>, moment: Moment): void {
    const { id, content, tokens } = message;
    // The client's own stand-in for a reply that never came.
    if (message.model === "<synthetic>") return;
    let response = this.responses.get(moment.agentId);
    const continues = id !== undefined && response?.id === id;
    const calls = typeof content === "string" ? [] : content.flatMap((block) => this.newCall(block));
    const repeated = id !== undefined && this.seen.has(id);
    if (repeated && calls.length === 0) return;
    if (!response || !continues) {
      this.close(moment.agentId, false);
      const { agentId, at } = moment;
      response = { id, reply: { type: "reply", text: "", tokens: NO_TOKENS, agentId, at }, calls: [], at };
      this.responses.set(agentId, response);
    }
    for (const call of calls) response.calls.push(call);
    const { reply } = response;
    response.unfinished = message.stop_reason === "tool_use" || message.stop_reason === "max_tokens";
    reply.text = [reply.text, wordsOf(content)].filter(Boolean).join("\n");
    // Each record of a response repeats the usage so far.
    if (tokens && !repeated) reply.tokens = tokens;
  }

  private newCall({ type, id, name, input }: Block): ToolCall[] {
    if (type !== "tool_use" || !id || !name || this.seen.has(id)) return [];
    this.seen.add(id);
    const call: ToolCall = { id, tool: name, input, output: "", status: "interrupted", ...this.earlyResults.get(id) };
    if (!this.earlyResults.delete(id)) this.unanswered.set(id, call);
    return [call];
  }

  private addResult(id: string, result: Result): void {
    // A subagent whose records are mixed into this file has ended when its call returns.
    if (this.responses.has(id)) this.close(id);
    const call = this.unanswered.get(id);
    if (call) Object.assign(call, result);
    else if (!this.seen.has(id)) this.earlyResults.set(id, result);
    this.unanswered.delete(id);
    const [oldest = ""] = this.earlyResults.keys();
    if (this.earlyResults.size > MAX_EARLY_RESULTS) this.earlyResults.delete(oldest);
  }

  /** A response with no calls is a final message, if it `endsTurn`. */
  private close(agentId: string | null, endsTurn = true): void {
    const response = this.responses.get(agentId);
    if (!response) return;
    const { id, reply, calls, at, cwd, unfinished } = response;
    this.responses.delete(agentId);
    if (id) this.seen.add(id);
    for (const call of calls) this.unanswered.delete(call.id);
    for (const [other, { calls: theirs }] of agentId === null ? this.responses : [])
      if (theirs.length === 0) this.close(other);
    this.events.push(reply);
    if (calls.length > 0) this.events.push({ type: "batch", agentId, calls, at, cwd });
    else if (endsTurn && reply.text && !unfinished) this.events.push({ type: "final", text: reply.text, agentId, at });
  }
}
