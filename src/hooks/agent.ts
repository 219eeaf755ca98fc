// The trajectory of the agent that a hook fired in.
import { dirname, join } from "node:path";
import type { TrajectoryStore } from "../monitor/store";
import { claimSessionId } from "../sessions/session-name";
import { trajectoryFile } from "../sessions/trajectory-file";
import type { HookCall } from "./run-hook";

/** Undefined if there is none to name. */
export function transcriptOf({ payload, agentId }: HookCall): string | undefined {
  const { transcript_path: main, agent_transcript_path: own, session_id: sessionId } = payload;
  if (agentId === null) return main;
  return own ?? (main && join(dirname(main), sessionId, "subagents", `agent-${agentId}.jsonl`));
}

/** Without persistence, what has happened so far is read back from the transcript. */
export async function storeFor(call: HookCall): Promise<{ store: TrajectoryStore; sessionId: string }> {
  const { payload, settings, project, agentId } = call;
  const sessionId = settings.persist ? await claimSessionId(payload.session_id, project) : payload.session_id;
  const identity = { sessionId, agentId, project, agentType: payload.agent_type };
  if (settings.persist) return { store: trajectoryFile(identity), sessionId };
  const { trajectoryFromTail } = await import("../sessions/from-tail");
  const unseen = payload.tool_calls?.map(({ tool_use_id }) => tool_use_id) ?? [];
  return { store: await trajectoryFromTail(transcriptOf(call), identity, settings, unseen), sessionId };
}
