// The stored form of the memory, in a file or in the Worker.
import * as z from "zod/mini";
import { ENCODED_VECTOR } from "../../embedding/vector";
import { MAX_BASINS, type MemoryState } from "../rules/state";
import type { Memory, Run, Snapshot } from "./store";

export const MEMORY_VERSION = 1;

const text = z.string();
const words = z.array(text);
const number = z.number();
const weight = number.check(z.refine((value) => value > 0 && value <= 1));
const time = text.check(z.refine((value) => !Number.isNaN(Date.parse(value))));

/** Absent from what release 0.1.0 stored, as are a cluster's titles. */
const months = z._default(z.record(text, number), {});

const basin = z.object({
  id: text,
  label: text,
  description: text,
  weight,
  keywords: words,
  founding: words,
  evicted: words,
  capHits: number,
  consolidationCount: number,
  trajectory: z.array(number),
  projects: words,
  lastActive: time,
  conversationCount: number,
  months,
});

export const stateSchema: z.ZodMiniType<MemoryState> = z.object({
  basins: z.array(basin).check(z.refine((basins) => basins.length <= MAX_BASINS)),
  connections: z.array(z.object({ from: text, to: text, reason: text, strength: number })),
  patterns: z.array(z.object({ text, count: number, strength: number })),
  phase: number,
  lastUpdated: time,
  updateCount: number,
  conversationCount: number,
});

// The rest are functions, so that `attractor context`, which needs only the state, does not pay for them.

const provenance = () => ({ engine: text, model: z.nullable(text) });

export const historySchema = (): z.ZodMiniType<Snapshot[]> =>
  z.array(z.object({ timestamp: time, basins: z.array(z.object({ id: text, weight })), ...provenance() }));

/** The rest of a run is only ever shown. */
export const runsSchema = (): z.ZodMiniType<Run[]> =>
  z.array(
    z.looseObject({ ts: time, transcript: text, transcriptChars: number, applied: z.boolean(), ...provenance() }),
  );

export function memorySchema(): z.ZodMiniType<Memory> {
  const tally = z.array(z.tuple([text, number]));
  const cluster = z.object({
    basin: z.optional(text),
    pattern: z.optional(text),
    named: z.optional(z.boolean()),
    vector: text.check(z.regex(ENCODED_VECTOR)),
    length: number,
    size: number,
    joined: number,
    terms: tally,
    projects: tally,
    titles: z._default(z.array(z.object({ text, written: z.boolean(), project: z.optional(text) })), []),
    months,
  });
  return z.object({
    state: stateSchema,
    history: historySchema(),
    clusters: z.array(cluster),
    counted: text,
    forgottenAt: number,
  });
}
