// What has changed since a checkpoint among the things that it did not save. Only dates are compared, so that the store
// holds nothing that was derived from a secret.
import { readdirSync } from "node:fs";
import { isSecretFile } from "../redaction/secret-files";
import { asText, type Bytes, onDisk } from "./git";
import { isRepository, type Listing, SECRET_FILE, statOf } from "./listing";
import type { Notes } from "./notes";
import type { LeftAlone } from "./preview";

/** In each unsaved folder. Looking at all of a node_modules would take longer than the restore. */
const ENTRIES_SEARCHED = 10_000;

export function unrestorableChanges({ root, withheld }: Listing, notes: Notes, since: number): LeftAlone[] {
  function whyUnsaved(path: Bytes): string {
    if (isSecretFile(path)) return SECRET_FILE;
    return isRepository(root, path) ? "it is a submodule or nested repository" : "it was ignored or left out";
  }
  const unsaved = notes.unsaved.map((path) => [path, whyUnsaved(path)] as const);
  return [...new Map([...unsaved, ...(notes.withheld ?? []), ...withheld])].flatMap(([path, why]) => {
    const change = changeTo(root, path, since);
    return change ? [{ path, reason: `${change}, and was not saved: ${why}` }] : [];
  });
}

function changeTo(root: string, path: Bytes, since: number): string | undefined {
  const stats = statOf(root, path);
  if (!stats) return "it is gone";
  if (!stats.isDirectory()) return Math.floor(stats.ctimeMs) > since ? "it has changed" : undefined;
  const changed = firstChangeIn(root, path, since);
  if (changed === undefined) return undefined;
  return changed === path ? "its contents have changed" : `${asText(changed)} has changed`;
}

/** A file for choice. A folder's own date shows that something in it was deleted. */
function firstChangeIn(root: string, top: Bytes, since: number): Bytes | undefined {
  const queue = [top];
  let changedFolder: Bytes | undefined;
  for (const path of queue) {
    const stats = statOf(root, path);
    const changed = Math.floor(stats?.ctimeMs ?? 0) > since;
    if (changed && !stats?.isDirectory()) return path;
    if (changed) changedFolder ??= path;
    if (!stats?.isDirectory()) continue;
    const names = namesIn(root, path).slice(0, Math.max(0, ENTRIES_SEARCHED - queue.length));
    queue.push(...names.flatMap((name) => (name === ".git" ? [] : `${path}/${name}`)));
  }
  return changedFolder;
}

function namesIn(root: string, folder: Bytes): Bytes[] {
  try {
    return readdirSync(onDisk(root, folder), "latin1");
  } catch {
    // Such as a database's folder that a container made.
    return [];
  }
}
