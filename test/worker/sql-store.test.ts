import { expect, test } from "vitest";
import { emptyMemory } from "../../src/memory/stores/store";
import { sqlStore } from "../../src/worker/sql-store";

test.each(["", "null", '{"state": private', '{"version":1}', JSON.stringify({ version: 2, ...emptyMemory() })])(
  "a stored memory that cannot be read is neither quoted nor overwritten (%#)",
  async (json) => {
    const queries = [];
    const exec = (query) => queries.push(query) && { toArray: () => [{ json }] };
    const store = sqlStore({ sql: { exec } });
    await expect(store.update(() => emptyMemory())).rejects.toThrow(/^the stored memory is damaged, or from a newer/);
    expect(queries.join()).not.toContain("INSERT");
  },
);
