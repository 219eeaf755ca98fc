// What Codex sends to a hook, and what it takes back. A payload has no exit code, and no hook follows a call that could
// not be made, such as a patch that does not apply. So calls are taken from the session file, which has both.
import { existsSync } from "node:fs";
import * as z from "zod/mini";
import type { AgentEvent, Batch } from "../../events/events";
import type { HookCall, HookReply, Hooks } from "../client";
import { lenient, parsePayload, textOf, toolInput } from "../content";
import { humanText } from "./prompts";
import { readHeader } from "./records";
import { readResult } from "./results";
import { SessionReader } from "./session";
import { isTurnOfJob, recentRecords } from "./tail";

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
  prompt: text,
  tool_name: text,
  tool_input: toolInput,
  tool_use_id: text,
  parent_tool_use_id: text,
  tool_response: z.optional(z.unknown()),
  last_assistant_message: text,
  stop_hook_active: lenient(z.boolean()),
});

type Payload = z.infer<typeof payloadSchema>;

export const hooks: Hooks = { halts: false, read, reply };

function read(json: string, now: number): HookCall {
  const payload = parsePayload(json, payloadSchema);
  const { hook_event_name: name, cwd } = payload;
  const agentId = payload.agent_id || null;
  const path = payload.agent_transcript_path ?? payload.transcript_path;
  const transcript = path && existsSync(path) ? path : undefined;
  const header = transcript ? readHeader(transcript) : undefined;
  const call: HookCall = {
    name,
    sessionId: payload.session_id,
    // The hook's command has its shell `exec` us. On Windows the shell stays and ends with us, and 0 is never seen to end.
    pid: process.platform === "win32" ? 0 : process.ppid,
    agentId,
    agentType: payload.agent_type,
    project: header?.cwd ?? (cwd || null),
    cwd,
    transcript: path,
    // Only `codex exec --ephemeral` and the like save nothing.
    headless: header?.headless ?? true,
    showsNotices: false,
    events: [],
  };
  call.showsNotices = !call.headless && /^(?:SessionStart|UserPromptSubmit|PostToolUse|Stop)$/.test(name);

  const reader = new SessionReader(agentId, header && { ...header, cwd });
  const isFirst = name === "SessionStart" && payload.source !== "compact";
  for (const record of transcript && !isFirst ? recentRecords(transcript) : []) reader.add(record);
  reader.endResponse();
  return { ...call, events: eventsOf(payload, call, reader, now) };
}

function eventsOf(payload: Payload, { name, agentId, headless }: HookCall, reader: SessionReader, at: number) {
  const recent = reader.events.flatMap((event): Batch[] =>
    event.type === "batch" ? [{ ...event, mayRepeat: true }] : [],
  );
  const after = (...events: AgentEvent[]) => [...recent, ...events];
  const { source, prompt, tool_use_id: ownId = "", parent_tool_use_id: id = ownId } = payload;
  switch (name) {
    case "SessionStart":
      if (source === "compact") return after({ type: "compaction", agentId, at });
      return after({ type: "start", resumed: source === "resume" || source === "fork", agentId, at });
    case "UserPromptSubmit":
      return prompt === undefined ? [] : after({ type: "prompt", text: humanText(prompt), agentId, at });
    case "PreToolUse":
      return reader.noted.has(recent.at(-1)?.calls[0]?.id ?? "") ? [] : recent;
    case "PostToolUse":
      // A result that is not in the file yet will be by the next hook, with its exit code.
      return reader.noted.has(id) || reader.calls.isWaiting ? recent : after(...batchIn(payload, id, agentId, at));
    case "Stop":
    case "SubagentStop": {
      // Under `codex exec`, another turn would replace the job's answer.
      const canContinue = !payload.stop_hook_active && !headless;
      return after({ type: "final", text: payload.last_assistant_message ?? "", canContinue, agentId, at });
    }
    case "Interrupt":
      return headless ? recent : after({ type: "abort", cause: "user", agentId, at });
    case "SessionEnd":
      return after(...reader.events.filter(({ type }) => type === "abort"), { type: "end", agentId, at });
    default:
      return [];
  }
}

/** The call as the payload has it, for a session that is not saved, or not in a form that we know. */
function batchIn(payload: Payload, id: string, agentId: string | null, at: number): Batch[] {
  const { tool_name: tool, tool_input: input, cwd } = payload;
  if (!tool) return [];
  const output = textOf(payload.tool_response);
  const result = tool === "Bash" ? { output, exitHidden: true } : readResult(output, false);
  return [{ type: "batch", calls: [{ id, tool, input, ...result }], cwd, agentId, at }];
}

/** A key that Codex does not expect at this event fails the hook, and all that it said is dropped. */
function reply({ name, headless, transcript }: HookCall, { context, notice }: HookReply): string {
  if (/^(?:SessionEnd|Interrupt)$/.test(name)) return "";
  const forUser = { systemMessage: notice };
  if (!context) return JSON.stringify(forUser);
  if (!name.endsWith("Stop")) {
    return JSON.stringify({ ...forUser, hookSpecificOutput: { hookEventName: name, additionalContext: context } });
  }
  const isJob = headless || !transcript || isTurnOfJob(transcript);
  return JSON.stringify(isJob ? forUser : { ...forUser, decision: "block", reason: context });
}
