import { findSaved } from "../clients/saved";
import type { Steer } from "../detection/episodes";
import type { Problem } from "../detection/problems/problems";
import type { Regime } from "../detection/regime";
import { replaySession } from "../sessions/replay";
import { loadSettings } from "../settings/settings";

export interface Replay {
  /** The saved session. */
  path: string;
  sessionId: string;
  agentId: string | null;
  steps: number;
  regime: Regime;
  steers: Steer[];
  problems: Problem[];
}

export async function replay(place: string): Promise<Replay[]> {
  const settings = loadSettings();
  const replays: Replay[] = [];
  for (const files of findSaved([place])) {
    for (const { path, trajectory, episodes, problems } of (await replaySession(files, settings)).agents) {
      const { sessionId, agentId, total, regime } = trajectory;
      const steers = episodes.flatMap((episode) => episode.steers);
      replays.push({ path, sessionId, agentId, steps: total, regime, steers, problems });
    }
  }
  return replays;
}
