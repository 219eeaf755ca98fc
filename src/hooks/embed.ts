import { modelInstalled } from "../embedding/model";
import { logError } from "../files/log";
import { embedSession } from "../sessions/embed-session";
import { tolerantSettings } from "../settings/settings";

/** Never throws. */
export async function embed(sessionId: string, patient = false): Promise<void> {
  try {
    const settings = tolerantSettings({ sessionId });
    if (settings.persist && modelInstalled()) await embedSession(sessionId, settings, patient);
  } catch (error) {
    logError("embed", error);
  }
}
