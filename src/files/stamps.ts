// Small files in the store that say when something was last done.
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { makePrivateDir, PRIVATE_FILE } from "./files";
import { isOwnFile } from "./own-files";
import { storeDir } from "./paths";

/** True the first time, and then once in each `interval`; by default never again. */
export function isDue(name: "tidied" | `told-${string}`, interval = Number.POSITIVE_INFINITY, now = Date.now()) {
  const stamp = join(storeDir(), `.${name}`);
  const last = statSync(stamp, { throwIfNoEntry: false });
  if (last && now - last.mtimeMs < interval) return false;
  if (last?.size && !isOwnFile(stamp)) return true;
  makePrivateDir(storeDir());
  writeFileSync(stamp, `${new Date(now).toISOString()}\n`, { mode: PRIVATE_FILE });
  return true;
}
