// For a long run of cheap changes, where reading and writing the whole memory for each would take most of the time.
import type { Memory, MemoryStore, Run } from "./store";

type Change = Parameters<MemoryStore["update"]>[0];

const BATCH = 100;

/** Nothing is lost to another writer: if there was one, the batch's changes are made again on top of its work. */
export function bufferedStore(store: MemoryStore): MemoryStore & { flush(): Promise<void> } {
  let held: { base: Memory; memory: Memory } | undefined;
  let changes: Change[] = [];
  let runs: Run[] = [];

  async function hold() {
    if (held) return held;
    const memory = await store.read();
    held = { base: memory, memory };
    return held;
  }

  async function flush() {
    const [batch, made, logged] = [held, changes, runs];
    [held, changes, runs] = [undefined, [], []];
    let wasForgotten = false;
    if (batch && made.length > 0) {
      await store.update((current) => {
        wasForgotten = current.forgottenAt !== batch.base.forgottenAt;
        if (JSON.stringify(current) === JSON.stringify(batch.base)) return batch.memory;
        return made.reduce((memory, change) => change(memory) ?? memory, current);
      });
    }
    if (wasForgotten) throw new Error("the memory was forgotten meanwhile, so nothing more was ingested");
    if (logged.length > 0) await store.log(...logged);
  }

  return {
    ...store,
    flush,
    async read() {
      if (changes.length >= BATCH) await flush();
      return (await hold()).memory;
    },
    async update(change) {
      const batch = await hold();
      batch.memory = change(batch.memory) ?? batch.memory;
      changes.push(change);
      return batch.memory;
    },
    async log(...more) {
      runs.push(...more);
    },
  };
}
