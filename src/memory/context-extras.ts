// The parts of the context block that come from the monitor, and only on request.

import { currentRegime } from "../monitor/readings";
import { chooseSessionId, readSession } from "../sessions/sessions";
import { count, inert } from "../text/text";
import { trapLine, trapsAround } from "./traps";

const MAX_TRAPS_TOLD = 5;

export function extrasFor(folder: string, session: string | boolean = false, withTraps = false) {
  const status = session ? statusOf(session === true ? undefined : session, folder) : undefined;
  const traps = withTraps ? trapsAround(folder).traps.slice(-MAX_TRAPS_TOLD).reverse().map(trapLine) : undefined;
  const line =
    status && `${status.regime} after ${count(status.steps, "step")}. ${status.reason} ${status.prescription}`;
  return { data: { session: status, traps }, lines: { session: line ? [inert(line, 600)] : [], traps } };
}

/** Null for a session with no steps yet, as it is when a SessionStart hook asks. */
function statusOf(given: string | undefined, folder: string) {
  const sessionId = chooseSessionId(given, folder);
  const main = sessionId === undefined ? undefined : readSession(sessionId)?.main;
  if (!main?.total) return null;
  const { regime, reason, prescription, steps } = currentRegime(main);
  return { sessionId: main.sessionId, regime, reason, prescription, steps };
}
