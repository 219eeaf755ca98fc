import { replayTranscript } from "../monitor/replay";
import type { Regime } from "../regimes/regime";
import { findTranscripts } from "../steps/transcript-files";
import { loadSettings } from "../store/settings";

export interface Replay {
  /** The transcript. */
  path: string;
  sessionId: string;
  agentId: string | null;
  steps: number;
  regime: Regime;
  steers: { step: number; toolUseId: string; regime: Regime; level: number; text: string }[];
}

export async function replay(place: string): Promise<Replay[]> {
  const settings = loadSettings();
  const replays: Replay[] = [];
  for (const path of findTranscripts([place])) {
    for (const { trajectory, steers } of await replayTranscript(path, settings)) {
      const { sessionId, agentId, total, regime } = trajectory;
      replays.push({ path, sessionId, agentId, steps: total, regime, steers });
    }
  }
  return replays;
}
