// The memory as files in the store.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { errorCode, listDir } from "../../files/files";
import { replaceLocked } from "../../files/lock";
import { storeDir } from "../../files/paths";
import { DAMAGED, readStored, serialise, updateStored } from "../../files/stored-file";
import { messageOf } from "../../text/text";
import { MEMORY_VERSION, memorySchema, runsSchema } from "./format";
import { memoryDir, memoryPath } from "./location";
import { emptyMemory, MAX_RUNS, type MemoryStore } from "./store";

export const MEMORY_FORMAT = { version: MEMORY_VERSION, schema: memorySchema(), durable: true };
export const RUNS_FORMAT = { version: MEMORY_VERSION, schema: z.object({ runs: runsSchema() }) };
const runsPath = () => join(memoryDir(), "runs.json");

export const fileStore: MemoryStore = {
  read: async () => readStored(memoryPath(), MEMORY_FORMAT) ?? emptyMemory(),
  update: async (change) =>
    (await updateStored(memoryPath(), MEMORY_FORMAT, (memory) => change(memory ?? emptyMemory()))) ?? emptyMemory(),
  async log(run) {
    await updateStored(runsPath(), RUNS_FORMAT, (log) => ({ runs: [...(log?.runs ?? []), run].slice(-MAX_RUNS) }));
  },
  runs: async () => readStored(runsPath(), RUNS_FORMAT)?.runs ?? [],
  async erase(at) {
    if (!existsSync(storeDir())) return;
    await replaceLocked(memoryPath(), () => serialise(emptyMemory(at), MEMORY_FORMAT), MEMORY_FORMAT);
    // The log, the queue, damaged copies, and the drafts of writers that were killed.
    for (const path of listDir(memoryDir()).map((name) => join(memoryDir(), name))) {
      if (path !== memoryPath()) rmSync(path, { recursive: true, force: true, maxRetries: 3 });
    }
  },
};

/** Before a change: sets a damaged memory aside, so that a new one can begin. Resolves to what to tell the user. */
export async function setAsideIfDamaged(): Promise<string | undefined> {
  try {
    await fileStore.read();
    return undefined;
  } catch (error) {
    if (errorCode(error) !== DAMAGED) throw error;
    await fileStore.update(() => undefined);
    return `${messageOf(error)}; it is kept beside a new one, as memory.json.damaged-*`;
  }
}
