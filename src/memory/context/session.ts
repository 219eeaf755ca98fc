// The part of the context block that comes from the monitor, which is slow to load and is wanted only on request.
import { currentRegime } from "../../monitor/readings";
import { chooseSessionId, readSession } from "../../sessions/sessions";
import { count, inert } from "../../text/text";

/** The status is null for a session with no steps yet, as it is when a hook asks at its start. */
export function sessionRegime(given: string | undefined, folder: string) {
  const sessionId = chooseSessionId(given, folder);
  const main = sessionId === undefined ? undefined : readSession(sessionId)?.main;
  if (!main?.total) return { status: null, lines: [] };
  const { regime, reason, prescription, steps } = currentRegime(main);
  return {
    status: { sessionId: main.sessionId, regime, reason, prescription, steps },
    lines: [inert(`${regime} after ${count(steps, "step")}. ${reason} ${prescription}`, 600)],
  };
}
