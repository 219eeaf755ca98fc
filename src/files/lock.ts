// Replaces a file under a lock, so that no update is lost even when the lock is wrongly taken over.
//
// proper-lockfile's own takeover of a stale lock can remove a lock that another waiter has just made. So the
// new contents are drafted inside the lock's folder, and the draft is made before the file is read. Whoever
// removes the lock removes the draft too: its owner's rename then fails, and it starts again from a fresh read.
import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  rmdirSync,
  rmSync,
  statSync,
  unlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { lockSync } from "proper-lockfile";
import { errorCode, listDir, makePrivateDir, PRIVATE_FILE, removeIfEmpty } from "./files";
import { renameOver } from "./replace";

const STALE_MS = 1500;
const GIVE_UP_MS = 20_000;
// Left to itself, proper-lockfile copies all of fs, whose getters load the streams.
const fs = { mkdirSync, rmdirSync, statSync, utimesSync };
const LOCK_OPTIONS = { fs, realpath: false, stale: Number.MAX_SAFE_INTEGER, update: 60_000, onCompromised: () => {} };

/** Whether a file in a lock's folder was made by a writer. */
export const isDraft = (path: string): boolean => /^\d+-[a-z0-9]{6,}$/.test(basename(path));

type Produce = () => string | Uint8Array | undefined;

export interface ReplaceOptions {
  /** Wait for the disk. For data that should outlive a power cut. */
  durable?: boolean;
}

/**
 * `produce` reads the file and returns its next contents, or undefined to leave it. It must be quick, and may be
 * called more than once.
 */
export async function replaceLocked(path: string, produce: Produce, options: ReplaceOptions = {}) {
  const deadline = Date.now() + GIVE_UP_MS;
  while (!attempt(path, produce, options)) {
    if (Date.now() > deadline) throw new Error(`${path} stayed locked for ${GIVE_UP_MS / 1000} s`);
    await new Promise((resolve) => setTimeout(resolve, 3 + Math.random() * 25));
  }
}

function attempt(path: string, produce: Produce, { durable }: ReplaceOptions): boolean {
  const folder = `${path}.lock`;
  const release = acquire(path, folder);
  if (!release) return false;
  const draft = join(folder, `${process.pid}-${Math.random().toString(36).slice(2).padEnd(6, "0")}`);
  try {
    const descriptor = openSync(draft, "wx", PRIVATE_FILE);
    try {
      if (readdirSync(folder).length > 1) return false;
      const contents = produce();
      if (contents === undefined) return true;
      writeFileSync(descriptor, contents);
      if (durable) fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameOver(draft, path);
    return true;
  } catch (error) {
    if (errorCode(error) === "ENOENT" && (error as NodeJS.ErrnoException).path?.startsWith(folder)) return false;
    throw error;
  } finally {
    if (existsSync(draft)) ignoring("ENOENT", () => unlinkSync(draft));
    ignoring("ENOTEMPTY", release);
  }
}

function acquire(path: string, folder: string): (() => void) | undefined {
  makePrivateDir(dirname(path));
  try {
    return lockSync(path, LOCK_OPTIONS);
  } catch (error) {
    // ENOENT: the new lock was taken for a stale one before proper-lockfile could date it.
    if (errorCode(error) !== "ELOCKED" && errorCode(error) !== "ENOENT") throw error;
  }
  const lock = statSync(folder, { throwIfNoEntry: false });
  // The absolute age, so that a clock set back does not make a lock last for hours.
  if (lock && Math.abs(Date.now() - lock.mtimeMs) > STALE_MS) {
    const drafts = lock.isDirectory() ? listDir(folder).map((name) => join(folder, name)) : undefined;
    if (!drafts?.every(isDraft)) throw new Error(`${folder} is not a lock of ours; move it away`);
    for (const draft of drafts) rmSync(draft, { force: true });
    removeIfEmpty(folder);
  }
  return undefined;
}

function ignoring(code: string, action: () => void): void {
  try {
    action();
  } catch (error) {
    if (errorCode(error) !== code) throw error;
  }
}
