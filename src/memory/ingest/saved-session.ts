// One saved session, read once, as the plain data that the memory takes from it.
import { homedir } from "node:os";
import { basename } from "node:path";
import { readSaved, type SessionFiles } from "../../clients/saved";
import type { AgentEvent, Batch, SessionInfo, ToolCall } from "../../events/events";
import { realFolder } from "../../files/folders";
import { projectOf, workTreeOf } from "../../files/projects";
import { readIntent } from "../../steps/input/tools";
import { readCall } from "../../steps/read-call";
import type { Step } from "../../steps/step";
import type { SessionDigest } from "../lessons/digest";
import { Digester } from "../lessons/digester";
import { LOOKAHEAD } from "../lessons/mistakes";
import { shellComplaint } from "../lessons/work";
import type { Conversation, Message } from "../rules/conversation";

export interface SavedSession {
  sessionId: string;
  /** Where it began, as the client recorded it. */
  folder: string | null;
  conversation: Conversation;
  digest: SessionDigest;
}

export interface SessionPart {
  /** What the session's own file holds, if it has been read already. */
  bytes?: Buffer;
  /** What came before this time is left out of the digest. */
  since?: number;
  /** All is left out from the first prompt after this time. */
  until?: number;
}

/** Enough of an edit to see its file, and of a result to see that something was found. */
const GLANCE_CHARS = 300;

export async function readSavedSession(
  { path, subagents }: SessionFiles,
  part: SessionPart = {},
): Promise<SavedSession> {
  const { bytes, since = 0, until = Number.POSITIVE_INFINITY } = part;
  const messages: Message[] = [];
  const digester = new Digester();
  const agents = new Map<string | null, Agent>();
  let info: Pick<SessionInfo, "sessionId" | "project"> = { sessionId: basename(path), project: null };
  let title: string | undefined;
  let end = Number.POSITIVE_INFINITY;

  function take(event: AgentEvent) {
    const agent = agents.get(event.agentId) ?? {
      cwd: info.project ?? "",
      total: 0,
      failedAt: Number.NEGATIVE_INFINITY,
      earlier: [],
    };
    agents.set(event.agentId, agent);
    const { calls, steps } = event.type === "batch" ? readBatch(event, agent) : { calls: [], steps: [] };
    if (event.at >= since) digester.add(event.type === "batch" ? { ...event, calls } : event, steps);
    if (event.agentId === null) addToConversation(messages, event, steps);
  }

  for await (const event of readSaved(path, { bytes })) {
    if (event.type === "session") info = event;
    else if (event.type === "title") title = event.text;
    else if (event.type === "prompt" && event.agentId === null && event.text && event.at > until) {
      end = event.at;
      break;
    } else take(event);
  }
  for (const file of subagents) {
    for await (const event of readSaved(file)) {
      if (event.type === "batch" && event.at < end) take(event);
    }
  }

  const { sessionId, project: folder } = info;
  const project = folder && projectOf(folder);
  const name = project && project !== realFolder(homedir()) ? basename(project) : undefined;
  const digest = digester.digest({ sessionId, project, workTree: folder && workTreeOf(folder) }, title);
  return { sessionId, folder, conversation: { messages, title, project: name }, digest };
}

interface Agent {
  cwd: string;
  total: number;
  /** The number of its latest step that went wrong. */
  failedAt: number;
  /** Its latest steps that began a job or wrote a log, which a later call may read. */
  earlier: Step[];
}

function readBatch({ calls: all, at, cwd }: Batch, agent: Agent): { calls: ToolCall[]; steps: Step[] } {
  const folders = { before: agent.cwd, after: cwd ?? agent.cwd };
  const batch = agent.total + 1;
  agent.cwd = folders.after;
  const read = all.flatMap((whole) => {
    const n = ++agent.total;
    const call = tellingPart(whole, agent);
    if (!call) return [];
    const step = readCall(call, { n, batch, at, folders, earlier: agent.earlier });
    if (step.failure || shellComplaint(call.output)) agent.failedAt = n;
    if (step.handles) agent.earlier = [...agent.earlier.slice(-4), { ...step, lineHashes: undefined }];
    return [{ call, step }];
  });
  return { calls: read.map(({ call }) => call), steps: read.map(({ step }) => step) };
}

/**
 * Most of a history is the files that agents looked at and the code that they wrote, and reading those as steps would
 * take most of the time. A look matters only just after a failure, and an edit only for its file.
 */
function tellingPart(call: ToolCall, { total, failedAt, earlier }: Agent): ToolCall | undefined {
  if (call.status || shellComplaint(call.output)) return call;
  const { kind, command } = readIntent(call, "");
  if (kind === "run" || kind === "wait" || (command !== undefined && earlier.length > 0)) return call;
  if (kind !== "edit" && total - failedAt > LOOKAHEAD) return undefined;
  const glance = (value: unknown) =>
    typeof value === "string" && value.includes("\n") ? value.slice(0, GLANCE_CHARS) : value;
  const input = Object.fromEntries(Object.entries(call.input).map(([name, value]) => [name, glance(value)]));
  return { ...call, input, output: call.output.slice(0, GLANCE_CHARS) };
}

/** What the user and the main agent said, and which files were edited. */
function addToConversation(messages: Message[], event: AgentEvent, steps: Step[]): void {
  if ((event.type === "prompt" || event.type === "reply") && event.text) {
    messages.push({ role: event.type === "prompt" ? "user" : "assistant", content: event.text, at: event.at });
  }
  const files = steps.flatMap(({ edits = [] }) => edits.map(({ path }) => path));
  const last = messages.at(-1);
  if (last && files.length > 0) last.files = [...(last.files ?? []), ...files];
}

/** When a session began, where, and whether it was a headless job, from its first records alone. */
export async function startOf(path: string): Promise<Partial<SessionInfo> & { startedAt: number }> {
  let info: SessionInfo | undefined;
  for await (const event of readSaved(path, { chunkBytes: 16 * 1024 })) {
    if (event.type === "session") info = event;
    else if (event.type !== "title") return { ...info, startedAt: event.at };
  }
  return { ...info, startedAt: 0 };
}
