// The work that hooks leave to a detached process.
import { logError } from "../store/log";
import { loadSettings } from "../store/settings";

export type Job = { name: "embed"; sessionId: string } | { name: "tidy" };

/** No job needs this long, so one that does is stuck. */
const LIFETIME_MS = 10 * 60_000;

export async function runJob(job: Job): Promise<void> {
  const log = (error: unknown) => logError(job.name, error);
  setTimeout(() => {
    log(`gave up after ${LIFETIME_MS / 60_000} minutes`);
    process.exit();
  }, LIFETIME_MS).unref();
  try {
    const settings = loadSettings({}, () => {});
    if (job.name === "embed")
      await (await import("../monitor/embed-session")).embedSession(job.sessionId, settings, true);
    if (job.name === "tidy") (await import("../monitor/tidy")).tidySessions(settings.retentionDays);
  } catch (error) {
    log(error);
  }
}
