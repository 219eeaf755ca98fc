// Which folders in checkpoints/ are ours. The store may be a folder where the user keeps checkpoints of their own.
import { lstatSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { listDir, readHead, removeIfEmpty } from "../files/files";
import { removeOwnFiles } from "../files/own-files";
import { fileName } from "../files/paths";
import { readStored } from "../files/stored-file";
import { ATTRIBUTES, CHECKPOINTS_FORMAT, CheckpointRepository, checkpointsDir, LIST_FILE } from "./repository";

/** How `fileName` ends the name for a path. */
const HASHED_NAME = /~[0-9a-z]+$/;

interface Found {
  folder: string;
  /** Absent if the list cannot be read, and `error` then says why. */
  root?: string;
  error?: unknown;
}

function findOurs(): Found[] {
  return listDir(checkpointsDir()).flatMap((name): Found[] => {
    const folder = join(checkpointsDir(), name);
    if (!HASHED_NAME.test(name) || !lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
    let error: unknown;
    try {
      const root = readStored(join(folder, LIST_FILE), CHECKPOINTS_FORMAT)?.root;
      // Under another name it is a copy that the user made.
      if (root) return fileName(root) === basename(folder) ? [{ folder, root }] : [];
    } catch (caught) {
      error = caught;
    }
    return hasOurGitDir(folder) ? [{ folder, error }] : [];
  });
}

function hasOurGitDir(folder: string): boolean {
  try {
    return readHead(join(folder, ATTRIBUTES.path), 200) === ATTRIBUTES.text;
  } catch {
    return false;
  }
}

/** One whose list is damaged, or from a newer version, is passed to `report` instead. */
export function allRepositories(report: (error: unknown) => void = () => {}): CheckpointRepository[] {
  return findOurs().flatMap(({ root, error }) => {
    if (error) report(error);
    return root ? [new CheckpointRepository(root)] : [];
  });
}

/** For `uninstall --purge`. */
export function removeAllCheckpoints(): void {
  for (const { folder } of findOurs()) {
    rmSync(join(folder, "git"), { recursive: true, force: true });
    removeOwnFiles(folder);
    // Release 0.1.0's lock.
    removeIfEmpty(`${folder}.lock`);
  }
  removeIfEmpty(checkpointsDir());
}
