import { rmSync } from "node:fs";
import { join } from "node:path";
import { listDir } from "../files/files";
import { cacheDir, storeDir } from "../files/paths";
import { removeIfEmpty } from "./files";

// By name, because either folder may be one that the user keeps other things in.
const IN_STORE =
  /^(?:sessions|traps|memory|checkpoints|worker|\.tidied|\.told-of-model|errors\.log(?:\.1)?|(?:config|install)\.json(?:\.lock|\.damaged-\d+)?)$/;
const IN_CACHE = /^(?:all-MiniLM-L6-v2-[0-9a-f]{7}|onnxruntime-[\d.]+-(?:darwin|linux|win32)-\w+|download-\d+-\w{6})$/;

/** Deletes all our data. Returns the names in the store that were not ours to delete. */
export function purge(): string[] {
  clear(cacheDir(), IN_CACHE);
  clear(storeDir(), IN_STORE);
  return listDir(storeDir());
}

function clear(folder: string, ours: RegExp): void {
  for (const name of listDir(folder)) if (ours.test(name)) rmSync(join(folder, name), { recursive: true, force: true });
  removeIfEmpty(folder);
}
