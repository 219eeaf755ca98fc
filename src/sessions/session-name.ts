// Which stored session a client's steps go to, when ATTRACTORFLOW_SESSION_ID names it.
import { existsSync } from "node:fs";
import { trajectoryPath } from "../files/paths";
import { isRunning } from "../files/processes";
import { trajectoryFile } from "./trajectory-file";

const givenName = () => process.env.ATTRACTORFLOW_SESSION_ID || undefined;
const divertedName = (name: string, clientSessionId: string) => `${name}-${clientSessionId}`;

/** Where this client's steps have been going. Undefined outside a client, if no name is set. */
export function currentSessionId(
  clientSessionId = process.env.CLAUDE_CODE_SESSION_ID || undefined,
): string | undefined {
  const name = givenName();
  if (!name || !clientSessionId) return name ?? clientSessionId;
  const diverted = divertedName(name, clientSessionId);
  return existsSync(trajectoryPath(diverted)) ? diverted : name;
}

/** Takes the name for this client. If a running client has it, this one gets a session of its own. */
export async function claimSessionId(clientSessionId: string, project: string | null): Promise<string> {
  const sessionId = currentSessionId(clientSessionId) ?? clientSessionId;
  if (sessionId !== givenName()) return sessionId;
  const claim = (id: string) =>
    trajectoryFile({ sessionId: id, agentId: null, project }).update((trajectory) => {
      const { owner } = trajectory;
      if (owner && owner.clientSessionId !== clientSessionId && isRunning(owner.pid)) return false;
      // A hook's parent is the client.
      Object.assign(trajectory, { project, owner: { clientSessionId, pid: process.ppid } });
      return true;
    });
  if (await claim(sessionId)) return sessionId;
  const diverted = divertedName(sessionId, clientSessionId);
  await claim(diverted);
  return diverted;
}
