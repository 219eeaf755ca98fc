// Keeps the sessions folder from growing for ever.
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { listDir, readText } from "../files/files";
import { listOwnFiles, removeFiles } from "../files/own-files";
import { sessionsDir } from "../files/paths";
import { storedVersion } from "../files/stored-file";
import { DAY_MS } from "../text/time";
import { TRAJECTORY_FORMAT } from "./format";

/** Removes each session, with its subagents and side files, that nothing has written to for `retentionDays`. */
export function tidySessions(retentionDays: number, now = Date.now()): void {
  const isRecent = (path: string) =>
    now - (lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) <= retentionDays * DAY_MS;
  const isFromNewerVersion = (path: string) =>
    path.endsWith(".json") && storedVersion(path) > TRAJECTORY_FORMAT.version;

  for (const paths of pathsBySession().values()) {
    if (paths.some(isRecent)) continue;
    const listings = paths.map((path) => ({ path, own: listOwnFiles(path).own }));
    if (listings.some(({ own }) => own.some(isFromNewerVersion))) continue;
    for (const { path, own } of listings) removeFiles(own.filter(mayExpire), path);
  }
}

/** A session that was turned off may be resumed at any time, or ingested, and must still be off. */
const mayExpire = (path: string) => !(path.endsWith(".mode") && readText(path) === "off\n");

function pathsBySession(): Map<string, string[]> {
  const sessions = new Map<string, string[]>();
  for (const name of listDir(sessionsDir())) {
    // A session's file name has no dot of its own.
    const [stem = name] = name.split(".");
    sessions.set(stem, [...(sessions.get(stem) ?? []), join(sessionsDir(), name)]);
  }
  return sessions;
}
