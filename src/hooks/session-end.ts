import { existsSync } from "node:fs";
import { modelInstalled } from "../embedding/model";
import { trajectoryPath } from "../files/paths";
import { pendingSteps } from "../monitor/vectors";
import { currentSessionId } from "../sessions/session-name";
import { trajectoryFile } from "../sessions/trajectory-file";
import { startJob } from "./background";
import { tellMemory } from "./hand-off";
import type { Hook } from "./run-hook";

export const sessionEnd: Hook = async (call) => {
  const { payload, settings, project } = call;
  await tellMemory(call, "ended");
  const sessionId = currentSessionId(payload.session_id) ?? payload.session_id;
  if (!settings.persist || !existsSync(trajectoryPath(sessionId))) return;
  const pending = await trajectoryFile({ sessionId, agentId: null, project }).update((trajectory) => {
    if (trajectory.owner?.clientSessionId === payload.session_id) trajectory.owner = undefined;
    trajectory.stopped = true;
    return pendingSteps(trajectory);
  });
  // An agent that was halted or interrupted had no Stop.
  if (pending > 0 && modelInstalled()) startJob("embed", sessionId);
};
