// Looks for damaged, moved-aside and newer-version files anywhere in the store.
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { CHECKPOINTS_FORMAT } from "../../checkpoints/repository";
import { errorCode } from "../../files/files";
import { storeDir } from "../../files/paths";
import { DAMAGED, FOREIGN, type Format, NEWER, readStored } from "../../files/stored-file";
import { QUEUE_FORMAT } from "../../memory/ingest/queue";
import { EVIDENCE_FORMAT } from "../../memory/stores/evidence-file";
import { MEMORY_FORMAT, RUNS_FORMAT } from "../../memory/stores/file-store";
import { LESSONS_FORMAT } from "../../memory/stores/lessons-file";
import { TRAPS_FORMAT } from "../../memory/stores/old-traps";
import { TRAJECTORY_FORMAT } from "../../sessions/format";
import { count, messageOf } from "../../text/text";
import { INSTALLATION_FORMAT } from "../installation";
import { type Check, type Finding, fail, ok, warn } from "./check";

const FORMATS: [pattern: string, format: Format<unknown>][] = [
  ["install.json", INSTALLATION_FORMAT],
  ["memory/memory.json", MEMORY_FORMAT],
  ["memory/evidence.json", EVIDENCE_FORMAT],
  ["memory/lessons.json", LESSONS_FORMAT],
  ["memory/runs.json", RUNS_FORMAT],
  ["memory/queue.json", QUEUE_FORMAT],
  ["checkpoints/*/checkpoints.json", CHECKPOINTS_FORMAT],
  ["traps/*.json", TRAPS_FORMAT],
  ["sessions/**/*.json", TRAJECTORY_FORMAT],
];

/** Of each kind, the newest files are validated in full up to this size. Older ones are checked at both ends. */
const FULL_BYTES = 20e6;
const SHOWN = 5;
const REMEDIES: Record<string, string> = {
  [DAMAGED]: "Restore it from a backup, or move it away. The next write would move it aside and start afresh.",
  [FOREIGN]: "Move it away, or set ATTRACTORFLOW_HOME to a folder of its own and run `attractor install`.",
  [NEWER]: "Upgrade AttractorFlow, then run `attractor install`.",
};

export const storedFiles: Check = () => {
  const findings: Finding[] = [];
  let total = 0;
  for (const [pattern, format] of FORMATS) {
    const files = find([pattern, `${pattern}.damaged-*`]);
    let bytes = 0;
    for (const { path, size } of files) {
      try {
        if (!path.endsWith(".json")) {
          findings.push(warn(`${path} was damaged, and moved aside`, "Delete it once you need nothing from it."));
          continue;
        }
        total++;
        bytes += size;
        if (bytes <= FULL_BYTES || !looksWhole(path, size, format.version)) readStored(path, format);
      } catch (error) {
        // The user's own file is in our way only if it has a name that we need.
        if (errorCode(error) === FOREIGN && pattern.includes("*")) continue;
        findings.push(fail(messageOf(error), REMEDIES[errorCode(error) ?? ""] ?? "Make it readable."));
      }
    }
  }
  if (findings.length === 0) return ok(`${count(total, "file")}, none damaged`);
  findings.sort((a, b) => a.status.localeCompare(b.status));
  const more = findings.length - SHOWN;
  return more > 0 ? [...findings.slice(0, SHOWN), warn(`and ${count(more, "more file")} like these`)] : findings;
};

function find(patterns: string[]) {
  return globSync(patterns, { cwd: storeDir(), expandDirectories: false })
    .flatMap((name) => {
      const path = join(storeDir(), name);
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats ? [{ path, size: stats.size, modifiedAt: stats.mtimeMs }] : [];
    })
    .sort((a, b) => b.modifiedAt - a.modifiedAt);
}

function looksWhole(path: string, size: number, version: number): boolean {
  const descriptor = openSync(path, "r");
  const has = (text: string, at: number) => {
    const buffer = Buffer.alloc(text.length);
    readSync(descriptor, buffer, 0, buffer.length, Math.max(0, at));
    return buffer.toString() === text;
  };
  try {
    return has(`{"version":${version},`, 0) && (has("]}", size - 2) || has('.json"}', size - 7));
  } finally {
    closeSync(descriptor);
  }
}
