// Which folders in checkpoints/ are ours. The store may be a folder where the user keeps checkpoints of their own.
import { lstatSync, rmdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { listDir, readHead } from "../files/files";
import { fileName, storeDir } from "../files/paths";
import { readStored } from "../files/stored-file";
import { AS_THEY_ARE, CHECKPOINTS_FORMAT } from "./repository";

const OUR_ENTRY = /^(?:git|(?:checkpoints|holder)\.json(?:\.lock|\.damaged-\d+)?)$/;
const checkpointsDir = () => join(storeDir(), "checkpoints");

export const repositoryFolders = (): string[] =>
  listDir(checkpointsDir())
    .map((name) => join(checkpointsDir(), name))
    .filter(isOurs);

function isOurs(folder: string): boolean {
  if (!/~[0-9a-z]+$/.test(folder) || !lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return false;
  try {
    const list = readStored(join(folder, "checkpoints.json"), CHECKPOINTS_FORMAT);
    if (list) return fileName(list.root) === basename(folder);
  } catch {
    // A damaged or newer list leaves the git directory to go by.
  }
  return readHead(join(folder, "git/info/attributes"), 200) === AS_THEY_ARE;
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It holds something else, or is gone.
  }
}

/** For `uninstall --purge`. */
export function removeAllCheckpoints(): void {
  for (const folder of repositoryFolders()) {
    for (const name of listDir(folder).filter((name) => OUR_ENTRY.test(name))) {
      rmSync(join(folder, name), { recursive: true, force: true });
    }
    removeIfEmpty(folder);
    removeIfEmpty(`${folder}.lock`);
  }
  removeIfEmpty(checkpointsDir());
}
