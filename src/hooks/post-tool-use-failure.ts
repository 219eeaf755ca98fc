// Notes the client's error flag, which PostToolBatch lacks.
import { fileCell } from "../monitor/cell";
import { claimSessionId } from "../monitor/session-name";
import { showsError } from "../steps/error-text";
import type { Hook } from "./run-hook";

const MAX_WAITING = 100;

export const postToolUseFailure: Hook = async ({ payload, settings, project, agentId }) => {
  const { tool_use_id: id, error = "", agent_type: agentType } = payload;
  if (!id || !settings.persist || showsError(error)) return;
  const sessionId = await claimSessionId(payload.session_id, project);
  await fileCell({ sessionId, agentId, project, agentType }).update((trajectory) => {
    trajectory.flagged = [...trajectory.flagged, id.slice(0, 200)].slice(-MAX_WAITING);
  });
};
