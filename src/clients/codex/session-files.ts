// Where Codex saves its sessions: sessions/YYYY/MM/DD/rollout-TIME-ID.jsonl, with a file for each subagent too.
import { existsSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { listDir, readText } from "../../files/files";
import { DAY_MS } from "../../text/time";
import { clientDir } from "./environment";
import { readHeader } from "./records";

const NAME = /^rollout-(\d{4}-\d\d-\d\d)T\d\d-\d\d-\d\d-(.+)\.jsonl$/;
/** A subagent that starts later than this in its session is read as a session of its own. */
const MAX_DAYS = 31;

export const sessionFolders = (): string[] => [
  join(clientDir(), "sessions"),
  ...[join(clientDir(), "archived_sessions")].filter(existsSync),
];

/** Only a subagent's own file says whose it is. It lies under the day on which it started. */
export function subagentFiles(path: string): string[] {
  const [, day, id] = NAME.exec(basename(path)) ?? [];
  if (!day || !id) return [];
  const began = Date.parse(day);
  // Days are in local time.
  const last = Math.min(statSync(path).mtimeMs + DAY_MS, began + MAX_DAYS * DAY_MS);
  const folders = [dirname(path)];
  for (let time = began + DAY_MS; time <= last; time += DAY_MS)
    folders.push(join(path, "../../../..", ...new Date(time).toISOString().slice(0, 10).split("-")));
  return folders.flatMap((folder) => subagentsIn(folder).get(id) ?? []);
}

const listings = new Map<string, { changedAt: number; bySession: Map<string, string[]> }>();

function subagentsIn(folder: string): Map<string, string[]> {
  const changedAt = statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const known = listings.get(folder);
  if (known?.changedAt === changedAt) return known.bySession;
  const bySession = new Map<string, string[]>();
  for (const name of listDir(folder).filter((name) => NAME.test(name))) {
    const { id, sessionId = "" } = readHeader(join(folder, name)) ?? {};
    if (id && id !== sessionId) bySession.set(sessionId, [...(bySession.get(sessionId) ?? []), join(folder, name)]);
  }
  listings.set(folder, { changedAt, bySession });
  return bySession;
}

/** Codex holds a lock on a file for each open session. A killed one leaves the file, and only Linux shows who holds it. */
export function runningSessions(): string[] {
  const folder = join(clientDir(), "thread-writer-locks");
  const names = listDir(folder).filter((name) => /^\w.*\.lock$/.test(name));
  const locks = process.platform === "linux" && names.length > 0 ? readText("/proc/locks") : undefined;
  const isHeld = (name: string) =>
    locks?.includes(`:${statSync(join(folder, name), { bigint: true, throwIfNoEntry: false })?.ino} `) ?? true;
  return names.filter(isHeld).map((name) => basename(name, ".lock"));
}
