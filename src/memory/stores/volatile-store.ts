import { emptyMemory, MAX_RUNS, type MemoryStore, type Run } from "./store";

/** A store that lasts as long as the process. */
export function volatileStore(memory = emptyMemory()): MemoryStore {
  let runs: Run[] = [];
  return {
    read: async () => memory,
    async update(change) {
      memory = change(memory) ?? memory;
      return memory;
    },
    async log(...more) {
      runs = [...runs, ...more].slice(-MAX_RUNS);
    },
    runs: async () => runs,
    async erase(at) {
      [memory, runs] = [emptyMemory(at), []];
    },
  };
}
