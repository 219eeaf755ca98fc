// Replaces a file in one step, so that a reader sees the old contents or the new, and never half of either.
import { renameSync, rmSync, writeFileSync } from "node:fs";
import { errorCode, PRIVATE_FILE, sleep } from "./files";

/** How Windows refuses to rename over a file that is open, in another hook, an editor or a virus scanner. */
const IN_USE = ["EPERM", "EACCES", "EBUSY"];
const PATIENCE_MS = 5000;

/** `renameSync`, which on Windows waits for whoever has the file open. */
export function renameOver(from: string, to: string): void {
  const deadline = Date.now() + PATIENCE_MS;
  for (let pause = 1; ; pause = Math.min(pause * 2, 100)) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      const isInUse = process.platform === "win32" && IN_USE.includes(errorCode(error) ?? "");
      if (!isInUse || Date.now() > deadline) throw error;
    }
    sleep(pause);
  }
}

/** For a file with one writer. Where there may be several, see `replaceLocked`. Its folder must exist. */
export function replaceFile(path: string, contents: string | Uint8Array, mode = PRIVATE_FILE): void {
  const draft = `${path}.${process.pid}-${Math.random().toString(36).slice(2)}.draft`;
  try {
    writeFileSync(draft, contents, { mode, flag: "wx" });
    renameOver(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
