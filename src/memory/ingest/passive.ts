// The background job's work: ingests the queued sessions that have ended.
import { existsSync, statSync } from "node:fs";
import { findSaved } from "../../clients/saved";
import { loadModel, modelInstalled } from "../../embedding/model";
import { logError } from "../../files/log";
import { trajectoryPath } from "../../files/paths";
import { tolerantSettings } from "../../settings/settings";
import { proposerNamed } from "../proposers/by-name";
import { type MemoryService, storeService } from "../service/service";
import { canPropose, isExcluded, type MemorySettings, memorySettings } from "../settings";
import { fileStore, setAsideIfDamaged } from "../stores/file-store";
import { learn, learningSince } from "./learn";
import { changeQueue, type Entry, isReady } from "./queue";
import { readSavedSession } from "./saved-session";

/** Enough to outlast a weekend offline, and few enough that a session that always fails stops costing quota. */
const MAX_FAILURES = 10;
/** A prompt may be dated a little after its hook ran. */
const PROMPT_LAG_MS = 5000;

export async function ingestQueued(): Promise<void> {
  const settings = currentSettings();
  if (!settings) return;
  await setAsideIfDamaged();
  const service: MemoryService = settings.upload
    ? (await import("../service/remote")).remoteService()
    : storeService(fileStore, proposerNamed(settings.proposer, settings.summaryModel));
  const proposes = canPropose(settings);

  for (let entry = await claim(proposes); entry; entry = await claim(proposes)) {
    const { transcript, sessionId, project } = entry;
    try {
      const latest = currentSettings();
      const { mode, unreadable } = tolerantSettings({ sessionId, project: project ?? undefined });
      if (!latest || unreadable) return void (await release(entry));
      const isWanted = mode !== "off" && !isExcluded(latest, project) && existsSync(transcript);
      if (isWanted) await ingest(entry, proposes ? service : undefined);
      await release(isWanted && !proposes ? { ...entry, awaitsModel: true } : undefined);
    } catch (error) {
      logError("memory", error);
      await release(entry.failures + 1 < MAX_FAILURES ? { ...entry, failures: entry.failures + 1 } : undefined);
      // The rest would fail for the same reason. The next session tries again.
      return;
    }
  }
}

/** Undefined if nothing may be learnt now. Settings that are not understood may be meant to exclude a project. */
function currentSettings(): MemorySettings | undefined {
  const { unreadable, memory } = tolerantSettings();
  const settings = memorySettings(memory, () => {});
  return !unreadable && settings.passive ? settings : undefined;
}

async function ingest({ transcript, sessionId, since, heardAt }: Entry, service: MemoryService | undefined) {
  const readAt = Date.now();
  // A session that never said that it ended may have gone on with the mode off. It is taken as far as the hooks saw it.
  const recordedAt = statSync(trajectoryPath(sessionId), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const until = Math.max(heardAt, recordedAt) + PROMPT_LAG_MS;
  const [files = { path: transcript, subagents: [] }] = findSaved([transcript]);
  const { conversation, digest } = await readSavedSession(files, { since: Math.max(since, learningSince()), until });
  if (digest.at > 0) await learn([digest], readAt, modelInstalled() ? loadModel : undefined);
  const result = await service?.ingest({ ...conversation, since });
  if (result?.applied) for (const warning of result.warnings) logError("memory", warning);
}

async function claim(proposes: boolean): Promise<Entry | undefined> {
  const now = Date.now();
  const entries = await changeQueue((entries) => {
    const next = entries.find((entry) => isReady(entry, now) && (proposes || !entry.awaitsModel));
    return entries.map((entry) => (entry === next ? { ...entry, holder: process.pid, heldAt: now } : entry));
  });
  return entries.find(({ holder }) => holder === process.pid);
}

/** Takes our entry off the queue, and puts `again` at its end. If the session was resumed meanwhile, its entry stays. */
const release = (again: Entry | undefined) =>
  changeQueue((entries) => {
    const others = entries.filter(({ holder }) => holder !== process.pid);
    return again && others.length < entries.length ? [...others, { ...again, holder: null }] : others;
  });
