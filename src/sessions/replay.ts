// Feeds a saved session to the monitor, in memory. It stores nothing and uses no traps.
import { basename } from "node:path";
import type { Client } from "../clients/client";
import { type ReadOptions, readSaved, runningSessions, type SessionFiles } from "../clients/saved";
import type { Episode } from "../detection/episodes";
import type { Problem } from "../detection/problems/problems";
import type { AgentEvent, SessionInfo } from "../events/events";
import { Monitor, type MonitorOptions } from "../monitor/monitor";
import { problemsOf } from "../monitor/problems";
import { trajectoryInMemory } from "../monitor/store";
import type { Trajectory } from "../monitor/trajectory";
import type { SubagentEnd, Verdict } from "../monitor/verdict";

export interface ReplayedAgent {
  /** The file that its steps are in. */
  path: string;
  /** As it stood at the end, with only its latest steps. */
  trajectory: Trajectory;
  /** All of them, from the start. */
  episodes: Episode[];
  /** Those of the session's problems that are at this agent's steps. */
  problems: Problem[];
}

export interface ReplayedSession {
  info: SessionInfo;
  /** The name of the client that saved it. */
  client?: string;
  /** The client's own name for it. */
  title?: string;
  /** The file's own agent first, even if it took no step. */
  agents: ReplayedAgent[];
}

export interface ReplayOptions extends Omit<MonitorOptions, "mode" | "traps">, Pick<ReadOptions, "onUnreadable"> {
  /** Sees each event once the monitor has. A subagent that has its own file comes before its parent. */
  onEvent?: (event: AgentEvent, verdict: Verdict, trajectory: Trajectory) => void;
}

export async function replaySession(files: SessionFiles, options: ReplayOptions): Promise<ReplayedSession> {
  const subagents: ReplayedAgent[] = [];
  const ends: SubagentEnd[] = [];
  for (const path of files.subagents) subagents.push(...(await replayFile(path, options, ends, [])).agents);
  const ownFiles = subagents.map(({ trajectory }) => trajectory.agentId);
  const session = await replayFile(
    files.path,
    options,
    ends.sort((a, b) => a.at - b.at),
    ownFiles,
  );
  session.agents.push(...subagents);

  const [main, ...others] = session.agents.map(({ trajectory }) => trajectory) as [Trajectory, ...Trajectory[]];
  const isGone = !main.run.ending && !runningSessions().includes(main.sessionId);
  const problems = problemsOf({ main, subagents: others }, isGone);
  for (const agent of session.agents)
    agent.problems = problems.filter(({ agentId }) => agentId === agent.trajectory.agentId);
  return session;
}

/**
 * A subagent's file adds its end to `ends`, and its parent's file takes them out as their times come. Some clients also
 * nest a subagent's steps in the parent's file, so those of the agents in `skipped` are left out.
 */
async function replayFile(path: string, options: ReplayOptions, ends: SubagentEnd[], skipped: (string | null)[]) {
  const { onEvent, onUnreadable, ...monitoring } = options;
  const agents = new Map<string | null, { monitor: Monitor; episodes: Set<Episode> }>();
  let info: SessionInfo = { type: "session", sessionId: basename(path), agentId: null, project: null, headless: false };
  let title: string | undefined;
  let client: Client | undefined;

  function agent(agentId: string | null) {
    let found = agents.get(agentId);
    if (!found) {
      const store = trajectoryInMemory({ sessionId: info.sessionId, project: info.project, agentId });
      const parent = agents.get(info.agentId)?.monitor;
      const helper = client?.hooks?.helper;
      found = { monitor: new Monitor(store, { ...monitoring, helper, mode: "steer" }, parent), episodes: new Set() };
      agents.set(agentId, found);
    }
    return found;
  }

  async function deliverEnds(until: number) {
    while (info.agentId === null && ends[0] && ends[0].at <= until)
      await agent(null).monitor.observe(ends.shift() as SubagentEnd);
  }

  for await (const event of readSaved(path, { onUnreadable, onClient: (found) => (client = found) })) {
    if (event.type === "session") {
      info = event;
      agent(event.agentId);
    } else if (event.type === "title") title = event.text;
    else if (!skipped.includes(event.agentId)) {
      if (ends.length > 0) await deliverEnds(event.at);
      const { monitor, episodes } = agent(event.agentId);
      const verdict = await monitor.observe(event);
      const trajectory = monitor.store.read();
      if (verdict.ended && event.agentId === info.agentId) ends.push(verdict.ended);
      // The trajectory keeps only its latest episodes.
      if (verdict.sightings.length > 0) for (const episode of trajectory.episodes) episodes.add(episode);
      onEvent?.(event, verdict, trajectory);
    }
  }
  await deliverEnds(Number.POSITIVE_INFINITY);
  const replayed = [...agents.values()].map(({ monitor, episodes }): ReplayedAgent => {
    return { path, trajectory: monitor.store.read(), episodes: [...episodes], problems: [] };
  });
  return { info, client: client?.name, title, agents: replayed };
}
