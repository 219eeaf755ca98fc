// What can be done with a memory, wherever it is kept.

import { fault } from "../../text/errors";
import type { Proposer } from "../proposers/proposer";
import { applyUpdate } from "../rules/apply";
import type { Conversation } from "../rules/conversation";
import { MAX_BASINS, type MemoryState, sameText } from "../rules/state";
import type { BasinSeed, Update } from "../rules/update";
import { advance, emptyMemory, isBlank, type Memory, type MemoryStore, type Run, type Snapshot } from "../stores/store";
import { noSuchBasin } from "./input";
import { type IngestResult, ingestInto } from "./pipeline";

export interface MemoryService {
  state(): Promise<MemoryState>;
  /** Both oldest first. */
  history(): Promise<Snapshot[]>;
  runs(): Promise<Run[]>;
  /** Starts again from these basins. Needs `force` unless the memory is blank. */
  seed(basins: BasinSeed[], force?: boolean): Promise<MemoryState>;
  /** Takes another memory's contents. Needs `force` as `seed` does. */
  replace(memory: Memory, force?: boolean): Promise<MemoryState>;
  add(basin: BasinSeed): Promise<{ basin_id: string; total_basins: number }>;
  remove(id: string): Promise<{ removed: string; remaining_basins: number }>;
  ingest(conversation: Conversation): Promise<IngestResult>;
  forget(): Promise<void>;
}

/** The Worker's time for all the model calls of one ingest, however many. Node stops waiting for an answer at 300 s. */
export const WORKER_INGEST_MS = 270_000;

const edited = (memory: Memory, update: Update) =>
  advance(memory, applyUpdate(memory.state, update, { kind: "edit", at: Date.now() }), { engine: "user", model: null });

export function storeService(store: MemoryStore, proposer: Proposer): MemoryService {
  async function replace(next: Memory, force = false) {
    const { state } = await store.update((memory) => {
      if (!force && !isBlank(memory.state))
        throw fault("ECONFLICT", "there is a memory already; replacing it needs force (--force)");
      return { ...next, forgottenAt: Math.max(next.forgottenAt, memory.forgottenAt) };
    });
    return state;
  }

  return {
    state: async () => (await store.read()).state,
    history: async () => (await store.read()).history,
    runs: () => store.runs(),
    ingest: (conversation) => ingestInto(store, proposer, conversation),
    forget: () => store.erase(Date.now()),
    replace,

    async seed(basins, force) {
      const twice = basins.find(({ label }, i) => basins.slice(0, i).some((other) => sameText(other.label, label)));
      if (twice) throw fault("EINVALID", `two basins have the label "${twice.label}"`);
      return replace(edited(emptyMemory(), { add_basins: basins }), force);
    },

    async add(basin) {
      const { state } = await store.update((memory) => {
        const { basins } = memory.state;
        const taken = basins.find(({ label }) => sameText(label, basin.label));
        if (taken) throw fault("ECONFLICT", `the basin ${taken.id} has that label already`);
        if (basins.length >= MAX_BASINS) throw fault("ECONFLICT", `a memory holds at most ${MAX_BASINS} basins`);
        return edited(memory, { add_basins: [basin] });
      });
      return { basin_id: state.basins.at(-1)?.id ?? "", total_basins: state.basins.length };
    },

    async remove(id) {
      const { state } = await store.update((memory) => {
        if (!memory.state.basins.some((basin) => basin.id === id)) throw noSuchBasin(id);
        const clusters = memory.clusters.filter(({ basin }) => basin !== id);
        const history = memory.history.map((old) => ({
          ...old,
          basins: old.basins.filter((basin) => basin.id !== id),
        }));
        return edited({ ...memory, clusters, history }, { remove_basins: [{ id }] });
      });
      return { removed: id, remaining_basins: state.basins.length };
    },
  };
}
