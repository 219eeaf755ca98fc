import { openEpisode } from "../detection/episodes";
import { subagentReport } from "../detection/guidance";
import type { Trajectory } from "../monitor/trajectory";
import { trajectoryFile } from "../sessions/trajectory-file";
import type { Settings } from "../settings/settings";

const MAX_REPORTS = 5;

/** If a subagent has ended in trouble, leaves a report that its parent's next hook will pass on. */
export async function tellParent(subagent: Trajectory, { persist, mode }: Settings): Promise<void> {
  const { sessionId, agentId, agentType, project, episodes, claim } = subagent;
  const report = agentId !== null && subagentReport(agentType ?? agentId, openEpisode(episodes), claim);
  if (!report || !persist || mode === "observe") return;
  await trajectoryFile({ sessionId, agentId: null, project }).update((parent) => {
    parent.inbox = [...new Set([...parent.inbox, report])].slice(-MAX_REPORTS);
  });
}
