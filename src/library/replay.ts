import { findTranscripts } from "../clients/claude-code/transcript-files";
import type { Regime } from "../detection/regime";
import { replayTranscript } from "../sessions/replay";
import { loadSettings } from "../settings/settings";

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
