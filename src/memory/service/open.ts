// The memory that the CLI and the library use: the Worker's if one is named, and otherwise this machine's.
import type { Embed } from "../../embedding/vector";
import { loadSettings } from "../../settings/settings";
import { proposerNamed } from "../proposers/by-name";
import type { Proposer } from "../proposers/proposer";
import { memorySettings } from "../settings";
import { fileStore, setAsideIfDamaged } from "../stores/file-store";
import { usesWorker } from "../stores/location";
import type { MemoryStore } from "../stores/store";
import { remoteService } from "./remote";
import { type MemoryService, storeService } from "./service";

interface OpenOptions {
  proposer?: string | Proposer;
  model?: () => Promise<Embed>;
  store?: MemoryStore;
}

export function openMemory({ proposer, model, store = fileStore }: OpenOptions = {}): MemoryService {
  const settings = memorySettings(loadSettings().memory);
  if (usesWorker() && store === fileStore) {
    if (proposer) throw new Error("the Worker has its own proposer; unset ATTRACTOR_API_URL to choose another");
    return remoteService();
  }
  const chosen = proposer ?? settings.proposer;
  return storeService(store, typeof chosen === "string" ? proposerNamed(chosen, settings.summaryModel, model) : chosen);
}

export async function openForChange(options: OpenOptions = {}): Promise<MemoryService> {
  if (!loadSettings().persist)
    throw new Error("ATTRACTORFLOW_DISABLE_PERSISTENCE is 1, so the memory cannot be changed");
  const service = openMemory(options);
  const damage = !usesWorker() && (await setAsideIfDamaged());
  if (damage) console.error(`attractor: ${damage}`);
  return service;
}
