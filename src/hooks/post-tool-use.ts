// Runs beside the agent, and embeds the waiting steps once there are enough to be worth loading the model.
import { modelInstalled } from "../embedding/model";
import { fileCell } from "../monitor/cell";
import { currentSessionId } from "../monitor/session-name";
import { pendingSteps } from "../monitor/vectors";
import type { Hook } from "./run-hook";

const WORTH_LOADING = 32;

export const postToolUse: Hook = async ({ payload, settings, project, agentId }) => {
  if (!settings.persist || !modelInstalled()) return;
  const sessionId = currentSessionId(payload.session_id) ?? payload.session_id;
  if (pendingSteps(fileCell({ sessionId, agentId, project }).read()) < Math.min(WORTH_LOADING, settings.capacity))
    return;
  const { embedSession } = await import("../monitor/embed-session");
  await embedSession(sessionId, settings);
};
