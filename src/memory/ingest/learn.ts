// Changes to the habits, traps and checks. They are always this machine's, wherever the basins are.
import { existsSync } from "node:fs";
import type { Embed } from "../../embedding/vector";
import { errorCode } from "../../files/files";
import { DAMAGED } from "../../files/stored-file";
import { trapsIn } from "../context/traps";
import { mergeDigests, type SessionDigest } from "../lessons/digest";
import { embedRequests, groupRequests } from "../lessons/habits";
import { trapId } from "../lessons/traps";
import { type Evidence, readEvidence, updateEvidence } from "../stores/evidence-file";
import { forgottenAt } from "../stores/file-store";
import { readLessons } from "../stores/lessons-file";
import { memoryDir } from "../stores/location";
import { removeOldTrap } from "../stores/old-traps";

/** So many sessions are grouped in a moment, and that is done under a lock. */
const BATCH = 500;

/** A damaged file is set aside by the change that follows. */
function currentEvidence(): Evidence | undefined {
  try {
    return readEvidence();
  } catch (error) {
    if (errorCode(error) === DAMAGED) return undefined;
    throw error;
  }
}

/** What happened before this time was forgotten, and is not learnt again unasked. */
export const learningSince = (evidence = currentEvidence()): number =>
  Math.max(forgottenAt(), evidence?.trapsForgottenAt ?? 0);

/**
 * Takes in what these sessions hold; what it has had before counts no further. Without a `model`, requests wait for a
 * later ingest. Nothing is stored if the memory has been forgotten since the reading began, at `readAt`.
 */
export async function learn(digests: SessionDigest[], readAt: number, model?: () => Promise<Embed>): Promise<void> {
  const sessions = mergeDigests(digests);
  for (let from = 0; from < sessions.length; from += BATCH) {
    const batch = sessions.slice(from, from + BATCH);
    const wanted = unheard(batch, currentEvidence()?.heard ?? []);
    const needsModel = model && wanted.some(({ requests }) => requests.length > 0);
    const vectors = needsModel ? await embedRequests(wanted, await model()) : undefined;
    await updateEvidence((evidence) => {
      if (learningSince(evidence) > readAt) return undefined;
      const fresh = vectors ? unheard(batch, evidence.heard) : [];
      return {
        ...evidence,
        sessions: withoutRemoved(mergeDigests([...evidence.sessions, ...batch]), evidence.removedTraps),
        groups: vectors ? groupRequests(evidence.groups, fresh, vectors) : evidence.groups,
        heard: [...evidence.heard, ...fresh.flatMap(({ requests }) => requests.map(({ id }) => id))],
      };
    });
  }
}

function unheard(digests: SessionDigest[], heard: number[]): SessionDigest[] {
  const known = new Set(heard);
  return digests.map((digest) => ({ ...digest, requests: digest.requests.filter(({ id }) => !known.has(id)) }));
}

function withoutRemoved(sessions: SessionDigest[], removed: string[]): SessionDigest[] {
  if (removed.length === 0) return sessions;
  return sessions.map((session) => ({
    ...session,
    mistakes: session.mistakes.filter(
      ({ key }) => ![null, session.project].some((scope) => removed.includes(trapId(key, scope))),
    ),
  }));
}

/** A basin's id may begin in the same way, so this looks at what there is. */
export function isLesson(id: string): boolean {
  if (!/^(?:habit|trap)-/.test(id)) return false;
  return [...readLessons().habits, ...trapsIn(undefined, () => {})].some((lesson) => lesson.id === id);
}

/** Deletes a habit or a trap, and keeps just enough to know it if it comes again. */
export async function removeLesson(id: string): Promise<void> {
  await removeOldTrap(id);
  await updateEvidence((evidence) => {
    const removedTraps = id.startsWith("trap-") ? [...evidence.removedTraps, id] : evidence.removedTraps;
    const groups = evidence.groups.map((group) =>
      group.id === id ? { ...group, sightings: [], wordings: [], removed: true } : group,
    );
    return { ...evidence, groups, removedTraps, sessions: withoutRemoved(evidence.sessions, removedTraps) };
  });
}

export async function forgetMistakes(at: number): Promise<void> {
  if (!existsSync(memoryDir())) return;
  await updateEvidence((evidence) => ({
    ...evidence,
    sessions: evidence.sessions.map((session) => ({ ...session, mistakes: [] })),
    trapsForgottenAt: at,
  }));
}
