// Sessions that the memory has yet to take in. One is listed when it starts, so that a killed client is not missed.
import { statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { isRunning } from "../../files/processes";
import { updateStored } from "../../files/stored-file";
import { memoryDir } from "../stores/location";

const entrySchema = z.object({
  transcript: z.string(),
  sessionId: z.string(),
  project: z.nullable(z.string()),
  /** What was said before this is left out: it belongs to a run that may not have been for the memory. */
  since: z.number(),
  /** When a hook last spoke of the session. */
  heardAt: z.number(),
  /** The client that is running the session, or the job that is ingesting it; null if it is waiting. */
  holder: z.nullable(z.number()),
  heldAt: z.number(),
  failures: z.number(),
  /** All that needs no embedding model has been learnt from it, and the rest waits for one. */
  awaitsModel: z.optional(z.boolean()),
});

export type Entry = z.infer<typeof entrySchema>;

export const QUEUE_FORMAT = { version: 1, schema: z.object({ entries: z.array(entrySchema) }) };
const MAX_ENTRIES = 500;
/** After this much silence, a running process may only have inherited the holder's id. */
const ABANDONED_MS = 6 * 3_600_000;

export async function changeQueue(change: (entries: Entry[]) => Entry[]): Promise<Entry[]> {
  const stored = await updateStored(join(memoryDir(), "queue.json"), QUEUE_FORMAT, (queue) => ({
    entries: change(queue?.entries ?? []).slice(-MAX_ENTRIES),
  }));
  return stored?.entries ?? [];
}

export function isReady({ holder, heldAt, transcript }: Entry, now: number): boolean {
  if (holder === null || !isRunning(holder)) return true;
  return now - Math.max(heldAt, statSync(transcript, { throwIfNoEntry: false })?.mtimeMs ?? 0) > ABANDONED_MS;
}
