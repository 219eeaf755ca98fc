// Which stored session a client's steps go to, when ATTRACTORFLOW_SESSION_ID names it.
import { existsSync } from "node:fs";
import { clientSessionId as ownSessionId } from "../clients/surroundings";
import { trajectoryPath } from "../files/paths";

export const givenName = (): string | undefined => process.env.ATTRACTORFLOW_SESSION_ID || undefined;
export const divertedName = (name: string, clientSessionId: string): string => `${name}-${clientSessionId}`;

/** Where this client's steps have been going. Undefined outside a client, if no name is set. */
export function currentSessionId(clientSessionId = ownSessionId()): string | undefined {
  const name = givenName();
  if (!name || !clientSessionId) return name ?? clientSessionId;
  const diverted = divertedName(name, clientSessionId);
  return existsSync(trajectoryPath(diverted)) ? diverted : name;
}
