import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { storeDir } from "../../src/files/paths";
import { context, ingest, readMemory } from "../../src/memory";
import { chat } from "../support/memory";
import { attractor } from "../support/run";
import topics from "./topics.json";

test("the library shares the CLI's memory, and takes any engine", async () => {
  await ingest(chat(topics.postgres[0], "Add an index.").messages, { project: "shop" });
  const replies = [{ summary: "Chess openings." }, { new_basin: { label: "Chess" } }];
  const engine = { name: "mine", call: async () => JSON.stringify(replies.shift()) };
  expect(await ingest("Which opening?", { engine })).toMatchObject({ new_basin: "chess" });
  expect(await context()).toMatch(/orders query.*Chess/s);
  expect(`${await context()}\n`).toBe((await attractor(["context"])).stdout);
  await expect(ingest([{ role: "user" }])).rejects.toThrow('at "0.content"');
});

test("without persistence it works in memory", async () => {
  process.env.ATTRACTORFLOW_DISABLE_PERSISTENCE = "1";
  await ingest(topics.taxes[0]);
  expect((await readMemory()).basins).toHaveLength(1);
  expect(await context()).toMatch(/home office/i);
  expect(existsSync(storeDir())).toBe(false);
});
