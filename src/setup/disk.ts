import { accessSync, constants, existsSync, statfsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { sessionsDir } from "../files/paths";

/** A full trajectory and the draft that replaces it. */
const LEAST_BYTES = 1e6;

/** Why a step could not be stored now. Writes nothing. */
export function diskProblem(): { brief: string; detail: string; remedy: string } | undefined {
  let folder = sessionsDir();
  while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  const elsewhere = "or set ATTRACTORFLOW_HOME to another folder and run `attractor install`.";
  if (!statSync(folder).isDirectory()) {
    return { brief: "store unusable", detail: `${folder} is not a folder`, remedy: `Move it away, ${elsewhere}` };
  }
  try {
    accessSync(folder, constants.W_OK);
  } catch {
    return { brief: "store read-only", detail: `${folder} is read-only`, remedy: `Make it writable, ${elsewhere}` };
  }
  const { blocks, bavail, bsize, files, ffree } = statfsSync(folder);
  // Some file systems report no totals at all.
  const full = (blocks > 0 && bavail * bsize < LEAST_BYTES) || (files > 0 && ffree === 0);
  if (!full) return undefined;
  return {
    brief: "disk full",
    detail: `the disk that holds ${folder} is full`,
    remedy: `Free some space, ${elsewhere}`,
  };
}
