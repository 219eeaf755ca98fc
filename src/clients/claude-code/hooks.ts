// What Claude Code sends to a hook, and what it takes back. Fields that we do not name are ignored.
import { dirname, join } from "node:path";
import * as z from "zod/mini";
import type { AgentEvent } from "../../events/events";
import { readEnds, readHead } from "../../files/files";
import type { HookCall, HookReply, Hooks } from "../client";
import { lenient, parsePayload, textOf, toolInput } from "../content";
import { isHeadless, projectDir } from "./environment";
import { humanText, INTERRUPTED } from "./prompts";
import { readResult, showsError } from "./results";

const text = lenient(z.string());

const payloadSchema = z.object({
  session_id: z.string().check(z.minLength(1)),
  hook_event_name: z.string(),
  transcript_path: text,
  cwd: text,
  agent_id: text,
  agent_type: text,
  agent_transcript_path: text,
  source: text,
  reason: text,
  prompt: text,
  tool_use_id: text,
  error: text,
  last_assistant_message: text,
  stop_hook_active: lenient(z.boolean()),
  background_tasks: lenient(z.array(toolInput)),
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

type Payload = z.infer<typeof payloadSchema>;

const FIRST_RECORD_BYTES = 256 * 1024;
const LAST_RECORDS_BYTES = 64 * 1024;

export const hooks: Hooks = { halts: true, helper: "attractorflow:explorer-agent", read, reply };

function read(json: string, now: number): HookCall {
  const payload = parsePayload(json, payloadSchema);
  const { hook_event_name: name, session_id: sessionId, cwd, transcript_path: main } = payload;
  const agentId = payload.agent_id || null;
  const ofSubagent =
    payload.agent_transcript_path ?? (main && join(dirname(main), sessionId, "subagents", `agent-${agentId}.jsonl`));
  const transcript = agentId === null ? main : ofSubagent;
  return {
    name,
    sessionId,
    // A hook's parent is the client, unless a shell stands between them.
    pid: process.platform === "win32" ? Number(process.env.CLAUDE_PID) || process.ppid : process.ppid,
    agentId,
    agentType: payload.agent_type,
    project: projectDir() ?? (cwd || null),
    cwd,
    transcript,
    headless: isHeadless(),
    showsNotices: /^(?:SessionStart|UserPromptSubmit|PostToolBatch|Stop)$/.test(name),
    events: eventsOf(payload, { agentId, at: now }, transcript),
  };
}

function eventsOf(payload: Payload, moment: Pick<AgentEvent, "agentId" | "at">, transcript = ""): AgentEvent[] {
  const { source, error = "", tool_use_id: id, last_assistant_message: said = "" } = payload;
  switch (payload.hook_event_name) {
    case "SessionStart":
      if (source === "compact") return [{ type: "compaction", ...moment }];
      return [{ type: "start", resumed: source === "resume" || source === "fork", ...moment }];
    case "UserPromptSubmit":
      return payload.prompt === undefined ? [] : [{ type: "prompt", text: humanText(payload.prompt) ?? "", ...moment }];
    case "PostToolUseFailure":
      // PostToolBatch lacks the error flag, but most failures show in its text.
      return id && !showsError(error) ? [{ type: "call-failed", id, ...moment }] : [];
    case "PostToolBatch": {
      const calls = (payload.tool_calls ?? []).map((call) => ({
        id: call.tool_use_id,
        tool: call.tool_name,
        input: call.tool_input,
        ...readResult(textOf(call.tool_response)),
      }));
      const task = moment.agentId === null ? undefined : taskIn(transcript);
      return calls.length > 0 ? [{ type: "batch", calls, cwd: payload.cwd, task, ...moment }] : [];
    }
    case "Stop":
    case "SubagentStop": {
      const others = (payload.background_tasks ?? []).filter((task) => task.id !== moment.agentId);
      const background = others.map(({ command }) => ({ command: typeof command === "string" ? command : undefined }));
      // Under `claude -p`, another turn would replace the job's answer.
      const canContinue = !payload.stop_hook_active && !isHeadless();
      return [{ type: "final", text: said, canContinue, background, ...moment }];
    }
    case "StopFailure":
      return [{ type: "abort", cause: "error", text: said || error, ...moment }];
    case "SessionEnd": {
      const byUser =
        /^(?:prompt_input_exit|clear|logout|resume)$/.test(payload.reason ?? "") || endsInterrupted(transcript);
      return [...(byUser ? [{ type: "abort", cause: "user", ...moment } as const] : []), { type: "end", ...moment }];
    }
    default:
      return [];
  }
}

/** No hook carries a subagent's task. It is the first record of its transcript, once the client has written that. */
function taskIn(transcript: string): string | undefined {
  try {
    return textOf(JSON.parse(readHead(transcript, FIRST_RECORD_BYTES).split("\n", 1)[0] ?? "").message?.content);
  } catch {
    // Not there yet, or only half written: the next batch looks again.
    return undefined;
  }
}

/** Newer clients have a hook for an interruption, but older ones refuse a whole plugin that names it. */
function endsInterrupted(transcript: string): boolean {
  try {
    const tail = readEnds(transcript, LAST_RECORDS_BYTES);
    return tail.lastIndexOf(`"${INTERRUPTED}`) > tail.lastIndexOf('"role":"assistant"');
  } catch {
    return false;
  }
}

function reply({ name }: HookCall, { context, notice, halt }: HookReply): string {
  return JSON.stringify({
    ...(halt && { continue: false, stopReason: halt }),
    systemMessage: notice,
    hookSpecificOutput: context ? { hookEventName: name, additionalContext: context } : undefined,
  });
}
