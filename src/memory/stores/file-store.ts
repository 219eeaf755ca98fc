// The memory as files in the store.
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { errorCode } from "../../files/files";
import { replaceLocked } from "../../files/lock";
import { isOwnFile, removeOwnFiles } from "../../files/own-files";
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
  async log(...runs) {
    await updateStored(runsPath(), RUNS_FORMAT, (log) => ({ runs: [...(log?.runs ?? []), ...runs].slice(-MAX_RUNS) }));
  },
  runs: async () => readStored(runsPath(), RUNS_FORMAT)?.runs ?? [],
  async erase(at) {
    if (!existsSync(storeDir())) return;
    // A file of that name that is not ours is the user's, and no memory can be kept beside it.
    if (!existsSync(memoryPath()) || isOwnFile(memoryPath())) {
      await replaceLocked(memoryPath(), () => serialise(emptyMemory(at), MEMORY_FORMAT, memoryPath()), MEMORY_FORMAT);
    }
    // The lessons, the log, the queue, damaged copies, and the drafts of writers that were killed.
    removeOwnFiles(memoryDir(), [memoryPath()]);
  },
};

/** When `forget` last ran on this machine, in milliseconds; 0 if it never has. */
export function forgottenAt(): number {
  try {
    return readStored(memoryPath(), MEMORY_FORMAT)?.forgottenAt ?? 0;
  } catch (error) {
    if (errorCode(error) === DAMAGED) return 0;
    throw error;
  }
}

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
