// `uninstall --purge`. The store and the cache may both be folders that the user keeps other things in.
import { lstatSync, rmSync } from "node:fs";
import { join } from "node:path";
import { removeAllCheckpoints } from "../checkpoints/ownership";
import { removeModel } from "../embedding/install";
import { listDir, removeIfEmpty } from "../files/files";
import { isOwnFile, removeOwnFiles } from "../files/own-files";
import { configPath, storeDir } from "../files/paths";
import { readConfig } from "../settings/config";

const FOLDERS = ["sessions", "traps", "memory", "worker"];

/** Deletes all our data. Returns the names in the store that were not ours to delete, or hold something that was not. */
export function purge(): string[] {
  removeModel();
  removeAllCheckpoints();
  if (isOurConfig()) rmSync(configPath());
  for (const name of listDir(storeDir())) {
    const path = join(storeDir(), name);
    if (FOLDERS.includes(name) || name.endsWith(".json.lock") || isOwnFile(path)) removeOwnFiles(path);
    if (FOLDERS.includes(name)) removeIfEmpty(path);
  }
  removeIfEmpty(storeDir());
  return listDir(storeDir());
}

/** People write this file themselves, so it has no signature. It is ours if it holds our settings and nothing else. */
function isOurConfig(): boolean {
  const problems: string[] = [];
  readConfig((problem) => problems.push(problem));
  return problems.length === 0 && !!lstatSync(configPath(), { throwIfNoEntry: false })?.isFile();
}
