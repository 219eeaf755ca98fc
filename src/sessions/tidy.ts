// Keeps the sessions folder from growing for ever.
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { listDir, readHead } from "../files/files";
import { sessionsDir } from "../files/paths";
import { TRAJECTORY_FORMAT } from "../monitor/trajectory";
import { DAY_MS } from "../text/time";

/** Removes each session, with its subagents and side files, that nothing has written to for `retentionDays`. */
export function tidySessions(retentionDays: number, now = Date.now()): void {
  const sessions = new Map<string, { paths: string[]; latest: number }>();
  for (const name of listDir(sessionsDir())) {
    const path = join(sessionsDir(), name);
    // A session's file name has no dot of its own.
    const [stem = name] = name.split(".");
    const session = sessions.get(stem) ?? { paths: [], latest: 0 };
    session.paths.push(path);
    session.latest = Math.max(session.latest, statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    sessions.set(stem, session);
  }
  for (const { paths, latest } of sessions.values()) {
    if (now - latest <= retentionDays * DAY_MS || paths.some(isFromNewerVersion)) continue;
    for (const path of paths) rmSync(path, { recursive: true, force: true });
  }
}

const isFromNewerVersion = (path: string) =>
  path.endsWith(".json") && Number(/"version":\s*(\d+)/.exec(readHead(path, 64))?.[1]) > TRAJECTORY_FORMAT.version;
