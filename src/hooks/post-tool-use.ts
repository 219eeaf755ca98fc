// Runs beside the agent, and embeds the waiting steps once there are enough to be worth loading the model.
import { modelInstalled } from "../embedding/model";
import { pendingSteps } from "../monitor/vectors";
import { currentSessionId } from "../sessions/session-name";
import { trajectoryFile } from "../sessions/trajectory-file";
import type { Hook } from "./run-hook";

const WORTH_LOADING = 32;

export const postToolUse: Hook = async ({ payload, settings, project, agentId }) => {
  if (!settings.persist || !modelInstalled()) return;
  const sessionId = currentSessionId(payload.session_id) ?? payload.session_id;
  if (pendingSteps(trajectoryFile({ sessionId, agentId, project }).read()) < Math.min(WORTH_LOADING, settings.capacity))
    return;
  const { embedSession } = await import("../sessions/embed-session");
  await embedSession(sessionId, settings);
};
