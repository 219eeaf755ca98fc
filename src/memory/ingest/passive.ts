// The background job's work: ingests the queued sessions that have ended.
import { existsSync, statSync } from "node:fs";
import { logError } from "../../files/log";
import { trajectoryPath } from "../../files/paths";
import { readConfig, tolerantSettings } from "../../settings/settings";
import { proposerNamed } from "../proposers/by-name";
import type { Conversation } from "../rules/conversation";
import { type MemoryService, storeService } from "../service/service";
import { readSavedSession } from "../sessions";
import { isExcluded, memorySettings } from "../settings";
import { fileStore, setAsideIfDamaged } from "../stores/file-store";
import { changeQueue, type Entry, isReady } from "./queue";

/** Enough to outlast a weekend offline, and few enough that a session that always fails stops costing quota. */
const MAX_FAILURES = 10;
/** A prompt may be dated a little after its hook ran. */
const PROMPT_LAG_MS = 5000;

export async function ingestQueued(): Promise<void> {
  // A config.json that is not understood may be meant to exclude a project, so the queue waits until it is.
  if (!configIsUnderstood()) return;
  const settings = memorySettings(tolerantSettings().memory, () => {});
  if (!settings.passive) return;
  if (!settings.upload) await setAsideIfDamaged();
  const service: MemoryService = settings.upload
    ? (await import("../service/remote")).remoteService()
    : storeService(fileStore, proposerNamed(settings.proposer, settings.summaryModel));

  for (let entry = await claim(); entry; entry = await claim()) {
    const { transcript, sessionId, project } = entry;
    try {
      const { mode } = tolerantSettings({ sessionId, project: project ?? undefined });
      if (mode !== "off" && !isExcluded(settings, project) && existsSync(transcript)) {
        const result = await service.ingest(await watchedPart(entry));
        if (result.applied) for (const warning of result.warnings) logError("memory", warning);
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

function configIsUnderstood(): boolean {
  const problems: string[] = [];
  readConfig((problem) => problems.push(problem));
  return problems.length === 0;
}

/** A session with no SessionEnd may have gone on with the mode off. It is taken as far as the hooks saw it. */
async function watchedPart({ transcript, sessionId, since, heardAt }: Entry): Promise<Conversation> {
  const { conversation } = await readSavedSession(transcript);
  const recordedAt = statSync(trajectoryPath(sessionId), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const until = Math.max(heardAt, recordedAt) + PROMPT_LAG_MS;
  const unseen = conversation.messages.findIndex(({ role, at = 0 }) => role === "user" && at > until);
  return { ...conversation, messages: conversation.messages.slice(0, unseen < 0 ? undefined : unseen), since };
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
