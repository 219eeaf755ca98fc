import { fileCell } from "../monitor/cell";
import type { Trajectory } from "../monitor/trajectory";
import { openEpisode } from "../regimes/episodes";
import { subagentReport } from "../regimes/guidance";
import type { Settings } from "../store/settings";

const MAX_REPORTS = 5;

/** If a subagent has ended in trouble, leaves a report that its parent's next hook will pass on. */
export async function tellParent(subagent: Trajectory, { persist, mode }: Settings): Promise<void> {
  const { sessionId, agentId, agentType, project, episodes, claim } = subagent;
  const report = agentId !== null && subagentReport(agentType ?? agentId, openEpisode(episodes), claim);
  if (!report || !persist || mode === "observe") return;
  await fileCell({ sessionId, agentId: null, project }).update((parent) => {
    parent.inbox = [...new Set([...parent.inbox, report])].slice(-MAX_REPORTS);
  });
}
