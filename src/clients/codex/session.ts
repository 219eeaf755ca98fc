// Reads a session file into events. Hooks read its last lines with the same reader, so both see the same calls.
import { basename } from "node:path";
import type { AgentEvent, Batch, Reply, SavedEvent, ToolCall } from "../../events/events";
import { readJsonLines } from "../../files/json-lines";
import type { Source } from "../client";
import { textOf } from "../content";
import { Calls } from "./calls";
import { humanText } from "./prompts";
import {
  type Header,
  type Item,
  parseHeader,
  parseRecord,
  readHeader,
  type SessionRecord,
  type Usage,
} from "./records";

export async function* readSession({ path, bytes, onUnreadable }: Source): AsyncGenerator<SavedEvent> {
  let reader: SessionReader | undefined;
  function* begin(first?: unknown): Generator<SavedEvent, SessionReader> {
    // A reading may start in the middle of the file.
    const header = parseHeader(first) ?? (path === "-" ? undefined : readHeader(path));
    const { id = basename(path, ".jsonl").slice(-36), sessionId = id, cwd = null, headless = false } = header ?? {};
    const agentId = id === sessionId ? null : id;
    yield { type: "session", sessionId, agentId, project: cwd, headless };
    return new SessionReader(agentId, header);
  }
  for await (const values of readJsonLines(bytes, onUnreadable)) {
    for (const value of values) {
      reader ??= yield* begin(values.find(parseHeader));
      reader.add(value);
    }
    yield* reader?.events.splice(0) ?? [];
  }
  reader ??= yield* begin();
  reader.endResponse();
  yield* reader.events;
}

/** What older versions call the events that are now items. */
const ITEM_NAMES: Record<string, string> = {
  user_message: "UserMessage",
  entered_review_mode: "EnteredReviewMode",
  exited_review_mode: "ExitedReviewMode",
  exec_command_end: "CommandExecution",
  patch_apply_end: "FileChange",
};
/** Such ids sort by time. */
const UUID_7 = /^[\da-f]{8}-[\da-f]{4}-7/;

export class SessionReader {
  readonly events: AgentEvent[] = [];
  readonly calls = new Calls();
  /** The ids of the commands and patches that have ended. A poll takes the result of one under an id of its own. */
  readonly noted = new Set<string>();
  /** The model's present response. Its cost may be written after its calls' results, so those are held back. */
  private response: { reply: Reply; batches: Batch[]; isOver: boolean } | undefined;
  private at = 0;
  private cwd: string | undefined;
  private lastPrompt: string | undefined;
  private lastMessage = "";
  private totalTokens = 0;
  private hasUsageRecords = false;
  private inReview = false;
  private inCopiedTurn = false;
  private hasFailed = false;

  constructor(
    private readonly agentId: string | null,
    private readonly header?: Header,
  ) {
    this.cwd = header?.cwd;
  }

  add(value: unknown): void {
    const record = parseRecord(value);
    if (!record) return;
    const { type, payload, timestamp = "" } = record;
    this.at = Date.parse(timestamp) || this.at;
    if (payload.type === "task_started") this.startTurn(payload.turn_id);
    if (payload.type === "token_count") this.addRunningTotal(payload.info);
    if (this.inCopiedTurn) return;

    if (type === "response_item") this.addModelItem(record);
    else if (type === "event_msg") this.addEvent(record);
    else if (type === "turn_context") this.cwd = payload.cwd ?? this.cwd;
    else if (type === "token_usage_record") {
      this.hasUsageRecords = true;
      this.addUsage(payload.usage);
    } else if (type === "compacted") {
      // Its words were the summary.
      if (this.response?.batches.length === 0) this.response.reply.text = "";
      this.push({ type: "compaction", ...this.moment });
    }
  }

  endResponse(): void {
    const { response } = this;
    if (!response) return;
    this.response = undefined;
    this.events.push(response.reply);
    for (const batch of response.batches) this.events.push(batch);
  }

  private get moment() {
    return { agentId: this.agentId, at: this.at };
  }

  private push(event: AgentEvent): void {
    this.endResponse();
    this.events.push(event);
  }

  private startTurn(turnId = ""): void {
    const { forked, id = "" } = this.header ?? {};
    this.inCopiedTurn = forked === true && UUID_7.test(turnId) && UUID_7.test(id) && turnId < id;
    this.hasFailed = false;
    this.lastPrompt = undefined;
    this.addCalls(this.calls.abandon());
  }

  private addModelItem({ payload }: SessionRecord): void {
    const { type = "", role, content } = payload;
    if (type.endsWith("_call_output")) {
      this.addCalls(this.calls.answer(payload));
      if (this.response) this.response.isOver = true;
      return;
    }
    const isCall = /^(?:function|custom_tool|local_shell)_call$/.test(type);
    if (!isCall && type !== "reasoning" && role !== "assistant") return;
    if (this.response?.isOver) this.endResponse();
    this.lastPrompt = undefined;
    const { reply } = this.openResponse();
    if (isCall) this.calls.begin(payload);
    if (role !== "assistant") return;
    this.lastMessage = textOf(content);
    reply.text = [reply.text, this.lastMessage].filter(Boolean).join("\n");
  }

  private addEvent({ payload }: SessionRecord): void {
    const { type = "", item, message, error } = payload;
    if (item) this.addItem(item);
    else if (Object.hasOwn(ITEM_NAMES, type)) {
      this.addItem({ ...payload, type: ITEM_NAMES[type], id: payload.call_id, content: message });
    } else if (type === "turn_aborted") {
      this.addCalls(this.calls.abandon());
      // Nobody is there to interrupt a job, so it was stopped before its end.
      if (!this.header?.headless) this.push({ type: "abort", cause: "user", ...this.moment });
    } else if (type === "error" || (type === "task_complete" && error)) {
      if (!this.hasFailed)
        this.push({ type: "abort", cause: "error", text: error?.message ?? message, ...this.moment });
      this.hasFailed = true;
    } else if (type === "task_complete" && !this.hasFailed) this.endTurn(payload.last_agent_message);
  }

  private addItem(item: Item): void {
    if (item.type === "UserMessage") this.addPrompt(textOf(item.content));
    // A hook has answered the agent's final message with another turn.
    else if (item.type === "HookPrompt") this.endTurn(this.lastMessage);
    else if (item.type?.endsWith("ReviewMode")) this.inReview = item.type === "EnteredReviewMode";
    else {
      if (item.id && (item.changes || item.exit_code !== undefined)) this.noted.add(item.id);
      this.addCalls(this.calls.note(item));
    }
  }

  private addPrompt(raw: string): void {
    if (raw === this.lastPrompt) return;
    this.lastPrompt = raw;
    this.push({ type: "prompt", text: this.inReview ? "" : humanText(raw), ...this.moment });
  }

  private endTurn(text = ""): void {
    this.addCalls(this.calls.abandon());
    this.push({ type: "final", text, ...this.moment });
  }

  /** A hook fires for each call, so each is a batch of its own. */
  private addCalls(calls: ToolCall[]): void {
    for (const call of calls) {
      const { batches } = this.openResponse();
      batches.push({ type: "batch", calls: [call], cwd: this.cwd, continues: batches.length > 0, ...this.moment });
    }
  }

  /** It repeats what a usage record says, where there are any, and is written again when nothing was used. */
  private addRunningTotal(info: SessionRecord["payload"]["info"]): void {
    const total = info?.total_token_usage?.total_tokens ?? this.totalTokens;
    if (total !== this.totalTokens && !this.hasUsageRecords && !this.inCopiedTurn)
      this.addUsage(info?.last_token_usage);
    this.totalTokens = total;
  }

  private addUsage(usage: Usage | undefined): void {
    if (!usage) return;
    const response = this.openResponse();
    const { tokens } = response.reply;
    tokens.cacheRead += usage.cached_input_tokens;
    tokens.cacheWrite += usage.cache_write_input_tokens;
    tokens.input += Math.max(0, usage.input_tokens - usage.cached_input_tokens - usage.cache_write_input_tokens);
    tokens.output += usage.output_tokens;
    response.isOver = true;
  }

  private openResponse() {
    const tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
    this.response ??= { reply: { type: "reply", text: "", tokens, ...this.moment }, batches: [], isOver: false };
    return this.response;
  }
}
