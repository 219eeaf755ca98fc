// Feeds a saved transcript to the monitor, in memory. It stores nothing and uses no traps.

import { readTranscript } from "../clients/claude-code/transcript";
import type { Episode, Steer } from "../detection/episodes";
import type { AgentEvent, SessionInfo } from "../events/events";
import { Monitor, type MonitorOptions } from "../monitor/monitor";
import { trajectoryInMemory } from "../monitor/store";
import type { Trajectory } from "../monitor/trajectory";
import type { Verdict } from "../monitor/verdict";

export interface Replayed {
  /** As it stood at the end, with only its latest steps. */
  trajectory: Trajectory;
  /** All of them, from the start. */
  episodes: Episode[];
  steers: Steer[];
}

export interface ReplayOptions extends Omit<MonitorOptions, "mode" | "traps"> {
  /** Sees each event once the monitor has, with the verdict if it was a batch. */
  onEvent?: (event: AgentEvent, verdict: Verdict | undefined) => void;
  onUnreadable?: () => void;
}

/** One result for the file's own agent, even if it took no step, then one for each subagent mixed into the file. */
export async function replayTranscript(
  path: string,
  { onEvent, onUnreadable, ...options }: ReplayOptions,
): Promise<Replayed[]> {
  const agents = new Map<string | null, { monitor: Monitor; episodes: Set<Episode> }>();
  let session: SessionInfo | undefined;

  function agent(agentId: string | null) {
    const { sessionId = "", project = null } = session ?? {};
    const found = agents.get(agentId) ?? {
      monitor: new Monitor(trajectoryInMemory({ sessionId, project, agentId }), { ...options, mode: "steer" }),
      episodes: new Set<Episode>(),
    };
    agents.set(agentId, found);
    return found;
  }

  for await (const event of readTranscript(path, { onUnreadable })) {
    if (event.type === "session") {
      session = event;
      agent(event.agentId);
      continue;
    }
    const { monitor, episodes } = agent(event.agentId);
    const verdict = await monitor.observe(event);
    // The trajectory keeps only its latest episodes.
    for (const episode of monitor.store.read().episodes) episodes.add(episode);
    onEvent?.(event, verdict);
  }
  return [...agents.values()].map(({ monitor, episodes }) => ({
    trajectory: monitor.store.read(),
    episodes: [...episodes],
    steers: [...episodes].flatMap(({ steers }) => steers),
  }));
}
