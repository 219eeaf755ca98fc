// Fills a session's vector cache in the background. One process at a time holds the model for a session.
import { lock } from "proper-lockfile";
import { errorCode } from "../files/files";
import { sessionDir } from "../files/paths";
import { Monitor } from "../monitor/monitor";
import type { Settings } from "../settings/settings";
import { readSession } from "./sessions";
import { trajectoryFile } from "./trajectory-file";

const STALE_MS = 5000;
const MAX_ROUNDS = 20;

/**
 * Returns at once if another process is at it, unless `patient`: a hook that holds the lock as its client exits
 * is killed, and somebody has to finish.
 */
export async function embedSession(sessionId: string, settings: Settings, patient = false): Promise<void> {
  const retries = { retries: patient ? 40 : 0, factor: 1, minTimeout: 200 };
  const options = { realpath: false, stale: STALE_MS, update: 1000, retries, onCompromised: () => {} };
  try {
    // Never released, because the model stays in memory until the process exits. proper-lockfile frees it then.
    await lock(`${sessionDir(sessionId)}.embedder`, options);
  } catch (error) {
    if (errorCode(error) === "ELOCKED") return;
    throw error;
  }
  // The client ends its async hooks this way when it exits.
  process.once("SIGTERM", () => process.exit());
  const onModelError = (error: unknown) => {
    throw error;
  };
  // Steps that arrive meanwhile are cheap now that the model is loaded.
  for (let round = 0, embedded = 1; embedded > 0 && round < MAX_ROUNDS; round++) {
    const session = readSession(sessionId);
    embedded = 0;
    for (const trajectory of session ? [session.main, ...session.subagents] : []) {
      embedded += await new Monitor(trajectoryFile(trajectory), { ...settings, onModelError }).embedPending();
    }
  }
}
