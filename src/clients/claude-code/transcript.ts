// Reads a saved transcript into the events that the hooks saw as it was written.
import { basename, dirname } from "node:path";
import type { Reply, SessionInfo, ToolCall, TranscriptEvent } from "../../events/events";
import { type LinesOptions, readJsonLines } from "../../files/json-lines";
import { textOf, wordsOf } from "../../steps/content";
import { humanText } from "../../steps/prompts";
import { parseRecord, type TranscriptRecord } from "./transcript-record";

type Result = Pick<ToolCall, "output" | "flagged">;

/** A model response whose records and results are still arriving. */
interface Response {
  id: string | undefined;
  reply: Reply;
  calls: ToolCall[];
  at: number;
}

const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const MAX_EARLY_RESULTS = 64;

/** Streams the file. A transcript with no records still yields its `session` event. */
export async function* readTranscript(path: string, options?: LinesOptions): AsyncGenerator<TranscriptEvent> {
  const reader = new EventReader(path);
  for await (const values of readJsonLines(path, options)) {
    for (const value of values) {
      const record = parseRecord(value);
      if (record) reader.add(record);
    }
    yield* reader.events.splice(0);
  }
  reader.finish();
  yield* reader.events;
}

class EventReader {
  readonly events: TranscriptEvent[] = [];
  private session: SessionInfo | undefined;
  private readonly responses = new Map<string | null, Response>();
  private readonly unanswered = new Map<string, ToolCall>();
  private readonly earlyResults = new Map<string, Result>();
  /** Ids of calls and of finished responses: a resumed session may write its history again. */
  private readonly seen = new Set<string>();
  private readonly sidechains = new Map<string, string>();

  constructor(private readonly path: string) {}

  add(record: TranscriptRecord): void {
    this.begin(record);
    const moment = { agentId: this.agentOf(record), at: Date.parse(record.timestamp ?? "") || 0 };
    const { message } = record;
    const blocks = Array.isArray(message?.content) ? message.content : [];
    const results = blocks.filter((block) => block.type === "tool_result");

    if (record.type === "assistant" && message) this.addResponse(message, moment);
    else if (results.length > 0) {
      for (const { tool_use_id: id = "", content, is_error } of results) {
        this.addResult(id, { output: textOf(content), flagged: is_error === true });
      }
      const response = this.responses.get(moment.agentId);
      if (response) response.at = moment.at;
    } else if (record.subtype === "compact_boundary") {
      this.close(moment.agentId);
      this.events.push({ type: "compaction", ...moment });
    } else if (!record.isMeta && !record.isCompactSummary && record.turnOrigin !== "task_notification") {
      const text = humanText(wordsOf(record.type === "user" ? message?.content : record.attachment?.prompt));
      if (text === undefined) return;
      this.close(moment.agentId);
      this.events.push({ type: "prompt", text, ...moment });
    }
  }

  finish(): void {
    this.begin();
    for (const agentId of [...this.responses.keys()]) this.close(agentId);
  }

  private begin(first?: TranscriptRecord): void {
    if (this.session) return;
    const name = basename(this.path, ".jsonl");
    const namedAgent = /^agent-(.+)/.exec(name)?.[1];
    const parent = basename(dirname(this.path)) === "subagents" ? basename(dirname(dirname(this.path))) : name;
    // A forked session's first records carry the old id, so the client's own file name is the better guide.
    const sessionId = UUID.test(parent) ? parent : (first?.sessionId ?? parent);
    const agentId = namedAgent ?? (first?.isSidechain ? first.agentId : undefined) ?? null;
    this.session = { type: "session", sessionId, agentId, project: first?.cwd ?? null };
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

  private addResponse(message: NonNullable<TranscriptRecord["message"]>, moment: Pick<Reply, "agentId" | "at">): void {
    const { id, content, usage } = message;
    let response = this.responses.get(moment.agentId);
    const continues = id !== undefined && response?.id === id;
    const blocks = typeof content === "string" ? [{ type: "text", text: content }] : content;
    const calls = blocks.flatMap((block) => this.newCall(block));
    const repeated = id !== undefined && this.seen.has(id);
    if (repeated && calls.length === 0) return;
    if (!response || !continues) {
      this.close(moment.agentId);
      const tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
      response = { id, reply: { type: "reply", text: "", tokens, ...moment }, calls: [], at: moment.at };
      this.responses.set(moment.agentId, response);
    }
    for (const call of calls) response.calls.push(call);
    const { reply } = response;
    reply.text = [reply.text, wordsOf(blocks)].filter(Boolean).join("\n");
    if (!usage || repeated) return;
    // Each record of a response repeats the usage so far.
    reply.tokens = {
      input: usage.input_tokens,
      output: usage.output_tokens,
      cacheRead: usage.cache_read_input_tokens,
      cacheWrite: usage.cache_creation_input_tokens,
    };
  }

  private newCall(block: { type: string; id?: string; name?: string; input?: ToolCall["input"] }): ToolCall[] {
    const { type, id, name, input = {} } = block;
    if (type !== "tool_use" || !id || !name || this.seen.has(id)) return [];
    this.seen.add(id);
    const call = { id, tool: name, input, output: null, flagged: false, ...this.earlyResults.get(id) };
    if (!this.earlyResults.delete(id)) this.unanswered.set(id, call);
    return [call];
  }

  private addResult(id: string, result: Result): void {
    const call = this.unanswered.get(id);
    if (call) Object.assign(call, result);
    else if (!this.seen.has(id)) this.earlyResults.set(id, result);
    this.unanswered.delete(id);
    const [oldest = ""] = this.earlyResults.keys();
    if (this.earlyResults.size > MAX_EARLY_RESULTS) this.earlyResults.delete(oldest);
  }

  private close(agentId: string | null): void {
    const response = this.responses.get(agentId);
    if (!response) return;
    const { id, reply, calls, at } = response;
    this.responses.delete(agentId);
    if (id) this.seen.add(id);
    for (const call of calls) this.unanswered.delete(call.id);
    this.events.push(reply);
    if (calls.length > 0) this.events.push({ type: "batch", agentId, calls, at });
  }
}
