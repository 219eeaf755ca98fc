// Two clients that are given one name at the same time must not share a session.
import { isRunning } from "../files/processes";
import type { TrajectoryStore } from "../monitor/store";
import { currentSessionId, divertedName, givenName } from "./session-name";
import { trajectoryFile } from "./trajectory-file";

/** Takes the name for this client. If a running client has it, this one gets a session of its own. */
export async function claimSessionId(clientSessionId: string, pid: number, project: string | null): Promise<string> {
  const sessionId = currentSessionId(clientSessionId) ?? clientSessionId;
  if (sessionId !== givenName()) return sessionId;
  const named = trajectoryFile({ sessionId, agentId: null, project });
  if (readOwner(named) === clientSessionId) return sessionId;
  const claim = (id: string) =>
    trajectoryFile({ sessionId: id, agentId: null, project }).update((trajectory) => {
      const { owner } = trajectory;
      if (owner && owner.clientSessionId !== clientSessionId && isRunning(owner.pid)) return false;
      Object.assign(trajectory, { project, owner: { clientSessionId, pid } });
      return true;
    });
  if (await claim(sessionId)) return sessionId;
  const diverted = divertedName(sessionId, clientSessionId);
  await claim(diverted);
  return diverted;
}

function readOwner(store: TrajectoryStore): string | undefined {
  try {
    return store.read().owner?.clientSessionId;
  } catch {
    // The update that follows moves a damaged file aside.
    return undefined;
  }
}
