// evidence.json: what past sessions held that may recur. The lessons are worked out from it at each change.
import { join } from "node:path";
import * as z from "zod/mini";
import { decodeVector, ENCODED_VECTOR, encodeVector } from "../../embedding/vector";
import { readStored, updateStored } from "../../files/stored-file";
import { CHECK_KINDS, MISTAKE_KINDS, type SessionDigest } from "../lessons/digest";
import { isHabit, type RequestGroup } from "../lessons/habits";
import { summarise } from "../lessons/summary";
import { LESSONS_FORMAT } from "./lessons-file";
import { lessonsPath, memoryDir } from "./location";

export interface Evidence {
  /** Oldest first, and without their requests. */
  sessions: SessionDigest[];
  groups: RequestGroup[];
  /** The ids of the requests that have joined a group. */
  heard: number[];
  /** The ids of the traps that the user removed. */
  removedTraps: string[];
  /** When `forget --traps` last ran, in milliseconds. */
  trapsForgottenAt: number;
}

const MAX_SESSIONS = 5000;
const MAX_HEARD = 20_000;
/** Of the groups that are not habits yet, the latest. */
const MAX_CANDIDATES = 2000;

const text = z.string();
const number = z.number();
const flag = z.boolean();
const vector = text.check(z.regex(ENCODED_VECTOR));
const sighting = { sessionId: text, project: z.nullable(text), at: number };

const schema = z.object({
  sessions: z.array(
    z.object({
      ...sighting,
      worked: flag,
      mistakes: z.array(
        z.object({
          id: number,
          key: text,
          kind: z.enum(MISTAKE_KINDS),
          subject: text,
          line: text,
          errors: z.array(number),
          fix: z.optional(text),
          example: z.optional(z.object({ before: text, after: z.optional(text) })),
          cost: number,
        }),
      ),
      checks: z.array(z.object({ kind: z.enum(CHECK_KINDS), command: text, folder: text, narrow: flag, passed: flag })),
    }),
  ),
  groups: z.array(
    z.object({
      id: text,
      vector,
      sightings: z.array(z.object({ ...sighting, general: flag, firm: flag, task: flag })),
      wordings: z.array(z.object({ text, general: flag, vector, times: number, projects: z.array(text) })),
      removed: z.optional(flag),
    }),
  ),
  heard: z.array(number),
  removedTraps: z.array(text),
  trapsForgottenAt: number,
});

type Stored = z.infer<typeof schema>;

export const EVIDENCE_FORMAT = { version: 1, schema, durable: true };
const evidencePath = (): string => join(memoryDir(), "evidence.json");

function decode(stored: Stored | undefined): Evidence {
  if (!stored) return { sessions: [], groups: [], heard: [], removedTraps: [], trapsForgottenAt: 0 };
  const decoded = <T extends { vector: string }>(item: T) => ({ ...item, vector: decodeVector(item.vector) });
  return {
    ...stored,
    sessions: stored.sessions.map((session) => ({ ...session, requests: [] })),
    groups: stored.groups.map((group) => ({ ...decoded(group), wordings: group.wordings.map(decoded) })),
  };
}

function encode(evidence: Evidence): Stored {
  const encoded = <T extends { vector: Float32Array }>(item: T) => ({ ...item, vector: encodeVector(item.vector) });
  const lastSeen = ({ sightings }: RequestGroup) => sightings.at(-1)?.at ?? 0;
  const candidates = evidence.groups.filter((group) => !group.removed && !isHabit(group));
  const surplus = new Set(candidates.sort((a, b) => lastSeen(b) - lastSeen(a)).slice(MAX_CANDIDATES));
  return {
    ...evidence,
    sessions: evidence.sessions.slice(-MAX_SESSIONS).map(({ requests: _, ...session }) => session),
    // The user's words are kept only once they are a habit. Until then a vector is enough to know them again.
    groups: evidence.groups
      .filter((group) => !surplus.has(group))
      .map((group) => ({ ...encoded(group), wordings: isHabit(group) ? group.wordings.map(encoded) : [] })),
    heard: evidence.heard.slice(-MAX_HEARD),
  };
}

export const readEvidence = (): Evidence => decode(readStored(evidencePath(), EVIDENCE_FORMAT));

/** Stores what `change` returns, if anything, and the lessons that follow from it. `change` may be called again. */
export async function updateEvidence(change: (evidence: Evidence) => Evidence | undefined): Promise<void> {
  await updateStored(evidencePath(), EVIDENCE_FORMAT, (stored) => {
    const next = change(decode(stored));
    return next && encode(next);
  });
  // From the file and under a lock of its own, so that whichever writer comes last has seen every change.
  await updateStored(lessonsPath(), LESSONS_FORMAT, () => {
    const stored = readStored(evidencePath(), EVIDENCE_FORMAT);
    const { sessions, groups } = decode(stored);
    return stored && summarise(sessions, groups);
  });
}
