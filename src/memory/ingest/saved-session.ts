// One saved session, read once, as the plain data that the memory takes from it.
import { homedir } from "node:os";
import { basename } from "node:path";
import { readSaved, type SessionFiles } from "../../clients/saved";
import type { AgentEvent, Batch, SessionInfo, ToolCall } from "../../events/events";
import { realFolder } from "../../files/folders";
import { projectOf, workTreeOf } from "../../files/projects";
import { checkOf, mayCheck } from "../../steps/input/checks";
import type { Intent } from "../../steps/input/intent";
import { readIntent } from "../../steps/input/tools";
import { readCall } from "../../steps/read-call";
import type { Step } from "../../steps/step";
import type { SessionDigest } from "../lessons/digest";
import { Digester } from "../lessons/digester";
import { FIX_STEPS } from "../lessons/lint-fixes";
import { LOOKAHEAD } from "../lessons/mistakes";
import { failedLint, shellComplaint } from "../lessons/work";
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

/** Enough of a result to see that something was found. */
const GLANCE_CHARS = 300;
/** A command that was mistyped says so at once, in words like these, even if a pipe hides its exit code. */
const MAY_COMPLAIN = /err|fail|fatal|unknown|\bno |\bnot\b|n't|denied|invalid|unable|cannot|running/i;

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
      lintFailedAt: Number.NEGATIVE_INFINITY,
      awaitsEdit: false,
      earlier: [],
    };
    agents.set(event.agentId, agent);
    const { calls = [], steps = [], edited = [] } = event.type === "batch" ? readBatch(event, agent) : {};
    if (event.at >= since) digester.add(event.type === "batch" ? { ...event, calls } : event, steps);
    for (const path of edited) digester.addEditedFile(path);
    if (event.agentId === null) addToConversation(messages, event, edited);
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
  /** The number of its latest step that went wrong, apart from failing tests and edits. */
  failedAt: number;
  /** The number of its latest lint that failed, and whether nothing has been edited since. */
  lintFailedAt: number;
  awaitsEdit: boolean;
  /** Its latest steps that began a job or wrote a log, which a later call may read. */
  earlier: Step[];
}

/**
 * Most of a history is the files that agents looked at and the code that they wrote, and reading all that as steps
 * would take most of the time. Such a call matters only just after a failure, or as an edit after a linter's.
 */
function readBatch({ calls: all, at, cwd }: Batch, agent: Agent) {
  const folders = { before: agent.cwd, after: cwd ?? agent.cwd };
  const batch = agent.total + 1;
  agent.cwd = folders.after;
  const read = { calls: [] as ToolCall[], steps: [] as Step[], edited: [] as string[] };
  for (const call of all) {
    const n = ++agent.total;
    const intent = readIntent(call, agent.cwd);
    const { kind, edits } = intent;
    if (!call.status) read.edited.push(...edits.map(({ path }) => path));
    const complains = shellComplaint(call.output) !== undefined;
    const mayFail = mayTeach(call, intent, agent);
    const mayFix =
      n - agent.failedAt <= LOOKAHEAD || (kind === "edit" && (agent.awaitsEdit || n - agent.lintFailedAt <= FIX_STEPS));
    if (!call.status && !complains && !mayFail && !mayFix) continue;

    const isWhole = call.status || complains || mayFail;
    const told = isWhole ? call : { ...call, output: call.output.slice(0, GLANCE_CHARS) };
    const step = readCall(told, { n, batch, at, folders, earlier: agent.earlier, intent });
    const isOrdinary = step.kind === "edit" || (step.counts !== undefined && step.counts.unit !== "errors");
    if (complains || (step.failure && !isOrdinary)) agent.failedAt = n;
    if (step.edits) agent.awaitsEdit = false;
    else if (failedLint(step)) Object.assign(agent, { awaitsEdit: true, lintFailedAt: n });
    if (step.handles) agent.earlier = [...agent.earlier.slice(-4), { ...step, lineHashes: undefined }];
    read.calls.push(told);
    read.steps.push(step);
  }
  return read;
}

/** Whether a call that the client did not flag may still be a check or a mistake. */
function mayTeach({ tool, output }: ToolCall, intent: Intent, { earlier }: Agent): boolean {
  const { kind, command, runs = [], rewrites, logs = [], detached } = intent;
  if (kind !== "run") return kind === "wait" || (command !== undefined && earlier.length > 0);
  const isCheck = rewrites || mayCheck(intent, tool, false) || runs.some((run) => checkOf(run));
  return isCheck || detached || logs.length > 0 || MAY_COMPLAIN.test(output.slice(0, GLANCE_CHARS));
}

/** What the user and the main agent said, and which files were edited. */
function addToConversation(messages: Message[], event: AgentEvent, files: string[]): void {
  if ((event.type === "prompt" || event.type === "reply") && event.text) {
    messages.push({ role: event.type === "prompt" ? "user" : "assistant", content: event.text, at: event.at });
  }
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
