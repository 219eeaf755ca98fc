// Hooks cannot report errors to anyone, so they leave them here for `doctor`.
import { appendFileSync, renameSync, statSync } from "node:fs";
import { redact } from "../redaction/redact";
import { messageOf, oneLine } from "../text/text";
import { makePrivateDir, PRIVATE_FILE, readText } from "./files";
import { logPath, storeDir } from "./paths";

export interface LogEntry {
  at: string;
  source: string;
  message: string;
}

const MAX_BYTES = 64 * 1024;

/** Never throws. The log and one older copy take at most about 128 KB. */
export function logError(source: string, error: unknown): void {
  if (process.env.ATTRACTORFLOW_DISABLE_PERSISTENCE === "1") return;
  try {
    const path = logPath();
    makePrivateDir(storeDir());
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_BYTES) renameSync(path, `${path}.1`);
    const message = oneLine(redact(messageOf(error).slice(0, 4000)), 500);
    appendFileSync(path, `${new Date().toISOString()}\t${source}\t${message}\n`, { mode: PRIVATE_FILE });
  } catch {
    // A full or read-only disk leaves nowhere to write; `doctor` tests for both itself.
  }
}

/** Oldest first. */
export function readLog(): LogEntry[] {
  const text = (readText(`${logPath()}.1`) ?? "") + (readText(logPath()) ?? "");
  return text.split("\n").flatMap((line) => {
    const [at, source, message] = line.split("\t");
    return at && source && message ? [{ at, source, message }] : [];
  });
}
