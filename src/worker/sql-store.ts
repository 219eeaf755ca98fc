// The memory in a Durable Object's SQLite database. Its calls are synchronous, so nothing can come between them.
import { MEMORY_VERSION, memorySchema } from "../memory/stores/format";
import { emptyMemory, MAX_RUNS, type Memory, type MemoryStore } from "../memory/stores/store";
import type { Storage } from "./runtime";

const schema = memorySchema();

export function sqlStore(storage: Storage): MemoryStore {
  const { sql } = storage;
  const createTables = () =>
    sql.exec(`CREATE TABLE IF NOT EXISTS memory (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
              CREATE TABLE IF NOT EXISTS runs (id INTEGER PRIMARY KEY, json TEXT NOT NULL)`);
  const write = (memory: Memory) =>
    sql.exec("INSERT OR REPLACE INTO memory VALUES (1, ?)", JSON.stringify({ version: MEMORY_VERSION, ...memory }));

  /** What cannot be read is not taken for an empty memory, so nothing overwrites it. */
  function read(): Memory {
    const [row] = sql.exec("SELECT json FROM memory").toArray();
    if (!row) return emptyMemory();
    try {
      const stored = JSON.parse(row.json);
      if (stored.version === MEMORY_VERSION) return schema.parse(stored);
    } catch {
      // The parser's own message would quote the memory.
    }
    throw new Error("the stored memory is damaged, or from a newer AttractorFlow; it has been left as it is");
  }

  createTables();
  return {
    read: async () => read(),
    async update(change) {
      const current = read();
      const next = change(current);
      if (next) write(next);
      return next ?? current;
    },
    async log(...runs) {
      for (const run of runs) sql.exec("INSERT INTO runs (json) VALUES (?)", JSON.stringify(run));
      sql.exec("DELETE FROM runs WHERE id <= (SELECT MAX(id) FROM runs) - ?", MAX_RUNS);
    },
    runs: async () =>
      sql
        .exec("SELECT json FROM runs ORDER BY id")
        .toArray()
        .map(({ json }) => JSON.parse(json)),
    async erase(at) {
      // Deleted rows would stay in the database's free pages.
      await storage.deleteAll();
      createTables();
      write(emptyMemory(at));
    },
  };
}
