// The memory that the CLI and the library use: the Worker's if one is named, and otherwise this machine's.
import type { Embed } from "../../embedding/vector";
import { loadSettings } from "../../settings/settings";
import { proposerNamed } from "../proposers/by-name";
import type { Proposer } from "../proposers/proposer";
import { memorySettings } from "../settings";
import { bufferedStore } from "../stores/buffered-store";
import { fileStore, setAsideIfDamaged } from "../stores/file-store";
import { usesWorker } from "../stores/location";
import type { MemoryStore } from "../stores/store";
import { remoteService } from "./remote";
import { type MemoryService, storeService } from "./service";

interface OpenOptions {
  proposer?: string | Proposer;
  model?: () => Promise<Embed>;
  store?: MemoryStore;
  /** Many conversations will come, and `flush` will be called after them. */
  inBulk?: boolean;
}

export function openMemory({ proposer, model, store = fileStore, inBulk }: OpenOptions = {}) {
  const settings = memorySettings(loadSettings().memory);
  const unbuffered = (service: MemoryService) => ({ ...service, flush: async () => {} });
  if (usesWorker() && store === fileStore) {
    if (proposer) throw new Error("the Worker has its own proposer; unset ATTRACTOR_API_URL to choose another");
    return unbuffered(remoteService());
  }
  const given = proposer ?? settings.proposer;
  const chosen = typeof given === "string" ? proposerNamed(given, settings.summaryModel, model) : given;
  // A language model's answer cost quota, so it is stored at once.
  if (!inBulk || chosen.engine !== "local") return unbuffered(storeService(store, chosen));
  const buffered = bufferedStore(store);
  return { ...storeService(buffered, chosen), flush: buffered.flush };
}

export async function openForChange(options: OpenOptions = {}) {
  if (!loadSettings().persist)
    throw new Error("ATTRACTORFLOW_DISABLE_PERSISTENCE is 1, so the memory cannot be changed");
  const service = openMemory(options);
  const damage = !usesWorker() && (await setAsideIfDamaged());
  if (damage) console.error(`attractor: ${damage}`);
  return service;
}
