// All that is kept of the memory, and the seam between the pipeline and wherever that is.
import { emptyState, type MemoryState, type Months } from "../rules/state";
import type { Update } from "../rules/update";

export interface Provenance {
  /** `local`, `cli` or `api`; `user` for a change by hand. */
  engine: string;
  model: string | null;
}

export interface Snapshot extends Provenance {
  timestamp: string;
  basins: { id: string; weight: number }[];
}

/** Words and how many conversations had each, the commonest first. */
export type Tally = [string, number][];

export interface Title {
  text: string;
  /** It was written as a title, and not cut from a request. */
  written: boolean;
  project?: string;
}

/** Conversations that the local proposer found alike. */
export interface Cluster {
  /** The basin that stands for it, once there is one, or else the emerging pattern. */
  basin?: string;
  pattern?: string;
  /** The user or a model named the basin, so the local proposer neither renames nor removes it. */
  named?: boolean;
  /** The mean of the conversations' vectors, as a direction and a length. */
  vector: string;
  length: number;
  size: number;
  /** The state's `updateCount` when a conversation last joined. */
  joined: number;
  terms: Tally;
  projects: Tally;
  /** Those of its most typical conversations. */
  titles: Title[];
  months: Months;
}

/** One document, so that a conversation is applied and marked as counted in one write. */
export interface Memory {
  state: MemoryState;
  history: Snapshot[];
  clusters: Cluster[];
  /** The keys of the turns that have been counted, each followed by a space. */
  counted: string;
  /** When `forget` last ran, in milliseconds. Nothing said before then is ingested unasked. */
  forgottenAt: number;
}

/** One ingest, or one leg of a comparison. */
export interface Run extends Provenance {
  ts: string;
  /** The same for the same conversation, whoever read it. */
  transcript: string;
  transcriptChars: number;
  applied: boolean;
  summary?: string;
  vibes?: string[];
  update?: Update;
  entropyBefore?: number;
  entropyAfter?: number;
  trajectoryAfter?: string;
  error?: string;
}

export interface MemoryStore {
  read(): Promise<Memory>;
  /** Stores what `change` returns, if anything, with no other write between. `change` may be called again. */
  update(change: (memory: Memory) => Memory | undefined): Promise<Memory>;
  log(...runs: Run[]): Promise<void>;
  /** Oldest first. */
  runs(): Promise<Run[]>;
  /** Leaves nothing but the time of forgetting. */
  erase(at: number): Promise<void>;
}

export const MAX_RUNS = 200;
const MAX_SNAPSHOTS = 10;

export const emptyMemory = (forgottenAt = 0): Memory => ({
  state: emptyState(),
  history: [],
  clusters: [],
  counted: "",
  forgottenAt,
});

/** The memory with its next state, and a snapshot of that. */
export function advance(memory: Memory, state: MemoryState, { engine, model }: Provenance): Memory {
  const basins = state.basins.map(({ id, weight }) => ({ id, weight }));
  const history = [...memory.history, { timestamp: state.lastUpdated, basins, engine, model }].slice(-MAX_SNAPSHOTS);
  return { ...memory, state, history };
}

export const isBlank = ({ basins, updateCount }: MemoryState): boolean => basins.length === 0 && updateCount === 0;
