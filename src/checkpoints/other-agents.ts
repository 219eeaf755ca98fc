// Whether somebody else's agent is at work in a work tree, and would have its files changed under it.
import type { Agent } from "../clients/client";
import { CLIENTS } from "../clients/clients";
import { surroundingSessionIds } from "../clients/surroundings";
import { contains, covers } from "../files/folders";
import { currentSessionId } from "../sessions/session-name";
import { peek, readSession, sessionFiles } from "../sessions/sessions";
import { findWorkTree } from "./work-tree";

const ACTIVE_MS = 2 * 60_000;
/** A session's main file is not written while it waits for a subagent. */
const WAITING_MS = 2 * 60 * 60_000;

/** Their sessions. The caller's is never among them, and `author` only if its client says that it is busy. */
export async function otherAgents(root: string, author: string | undefined): Promise<string[]> {
  const own = [...surroundingSessionIds(), currentSessionId()];
  const busy = CLIENTS.flatMap(({ activity }) => activity?.busy() ?? []);
  const candidates = [...busy, ...recentlyActive().filter(({ sessionId }) => sessionId !== author)];
  const found = new Set<string>();
  for (const { sessionId, folder } of candidates) {
    if (!own.includes(sessionId) && (await worksIn(root, folder))) found.add(sessionId);
  }
  return [...found];
}

/** Inside `root`, which may have lost its .git, but not in a work tree nested there. */
async function worksIn(root: string, folder: string): Promise<boolean> {
  if (!covers(root, folder)) return false;
  const top = await findWorkTree(folder).catch(() => undefined);
  return top === undefined || contains(top, root);
}

/** Sessions that no client answers for, such as those of the library, go by their latest tool call. */
function recentlyActive(now = Date.now()): Agent[] {
  return sessionFiles()
    .filter(({ modifiedAt }) => now - modifiedAt < WAITING_MS)
    .flatMap(({ path }) => {
      const { sessionId = "", project } = peek(path) ?? {};
      if (!project || CLIENTS.some(({ activity }) => activity?.answersFor(sessionId, project))) return [];
      return now - lastCallAt(sessionId) < ACTIVE_MS ? [{ sessionId, folder: project }] : [];
    });
}

function lastCallAt(sessionId: string): number {
  try {
    const session = readSession(sessionId);
    const agents = session ? [session.main, ...session.subagents].filter(({ run }) => !run.ending) : [];
    return Math.max(0, ...agents.map(({ steps }) => steps.findLast(({ kind }) => kind !== "state")?.at ?? 0));
  } catch {
    // Another session's damaged file must not stand in the way of a restore.
    return 0;
  }
}
