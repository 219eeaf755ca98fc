// The monitor for the agent that a hook fired in.
import { dirname, join } from "node:path";
import { readTraps } from "../memory/traps";
import { fileCell } from "../monitor/cell";
import { Monitor } from "../monitor/monitor";
import { claimSessionId } from "../monitor/session-name";
import type { Trap } from "../regimes/traps";
import { logError } from "../store/log";
import type { HookCall } from "./run-hook";

/** Undefined if there is none to name. */
export function transcriptOf({ payload, agentId }: HookCall): string | undefined {
  const { transcript_path: main, agent_transcript_path: own, session_id: sessionId } = payload;
  if (agentId === null) return main;
  return own ?? (main && join(dirname(main), sessionId, "subagents", `agent-${agentId}.jsonl`));
}

/** Without persistence, what has happened so far is read back from the transcript. */
export async function monitorFor(call: HookCall): Promise<{ monitor: Monitor; sessionId: string }> {
  const { payload, settings, project, agentId } = call;
  const options = { ...settings, onModelError: (error: unknown) => logError("model", error) };
  if (!settings.persist) {
    const { monitorFromTail } = await import("../monitor/from-tail");
    const unseen = payload.tool_calls?.map(({ tool_use_id }) => tool_use_id) ?? [];
    const identity = { sessionId: payload.session_id, agentId, project };
    return {
      monitor: await monitorFromTail(transcriptOf(call), identity, options, unseen),
      sessionId: payload.session_id,
    };
  }
  const sessionId = await claimSessionId(payload.session_id, project);
  const cell = fileCell({ sessionId, agentId, project, agentType: payload.agent_type });
  return { monitor: new Monitor(cell, { ...options, traps: () => earlierTraps(project, sessionId) }), sessionId };
}

function earlierTraps(project: string | null, sessionId: string): Trap[] {
  try {
    return project === null ? [] : readTraps(project).filter((trap) => trap.sessionId !== sessionId);
  } catch (error) {
    logError("traps", error);
    return [];
  }
}
