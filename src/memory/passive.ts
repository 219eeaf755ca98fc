// The background job's work: ingests the queued sessions that have ended.
import { existsSync } from "node:fs";
import { logError } from "../store/log";
import { loadSettings } from "../store/settings";
import { fileStore, setAsideIfDamaged } from "./file-store";
import { proposerNamed } from "./proposers";
import { changeQueue, type Entry, isReady } from "./queue";
import { type MemoryService, storeService } from "./service";
import { readSavedSession } from "./sessions";
import { isExcluded, memorySettings } from "./settings";

/** Enough to outlast a weekend offline, and few enough that a session that always fails stops costing quota. */
const MAX_FAILURES = 10;

export async function ingestQueued(): Promise<void> {
  // Thrown, not defaulted: a config.json that cannot be read may be the one that excludes a project.
  const settings = memorySettings(loadSettings().memory, () => {});
  if (!settings.passive) return;
  if (!settings.upload) await setAsideIfDamaged();
  const service: MemoryService = settings.upload
    ? (await import("./remote")).remoteService()
    : storeService(fileStore, proposerNamed(settings.proposer, settings.summaryModel));

  for (let entry = await claim(); entry; entry = await claim()) {
    const { transcript, sessionId, project, since } = entry;
    try {
      const { mode } = loadSettings({ sessionId, project: project ?? undefined });
      if (mode !== "off" && !isExcluded(settings, project) && existsSync(transcript)) {
        await service.ingest({ ...(await readSavedSession(transcript)).conversation, since });
      }
      await release(entry, false);
    } catch (error) {
      logError("memory", error);
      await release(entry, entry.failures + 1 < MAX_FAILURES);
      // The rest would fail for the same reason. The next session tries again.
      return;
    }
  }
}

async function claim(): Promise<Entry | undefined> {
  const now = Date.now();
  const entries = await changeQueue((entries) => {
    const next = entries.find((entry) => isReady(entry, now));
    return entries.map((entry) => (entry === next ? { ...entry, holder: process.pid, heldAt: now } : entry));
  });
  return entries.find(({ holder }) => holder === process.pid);
}

/** If the session was resumed meanwhile, its entry has another holder, and stays. */
const release = (entry: Entry, retries: boolean) =>
  changeQueue((entries) => {
    const others = entries.filter(({ holder }) => holder !== process.pid);
    const again = retries && others.length < entries.length;
    return again ? [...others, { ...entry, holder: null, failures: entry.failures + 1 }] : others;
  });
