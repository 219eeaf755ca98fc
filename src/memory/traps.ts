// The traps of each project: loops that the agent once got out of.
import { existsSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import * as z from "zod/mini";
import type { KnownTrap } from "../detection/evidence/evidence";
import { listDir } from "../files/files";
import { fileName, storeDir } from "../files/paths";
import { readStored } from "../files/stored-file";
import { code, inert, quote } from "../text/text";

const trapSchema = z.object({
  sessionId: z.string(),
  at: z.number(),
  label: z.string(),
  text: z.string(),
  failure: z.object({ keys: z.array(z.number()), size: z.number(), line: z.string() }),
  escape: z.array(z.string()),
});

export type Trap = z.infer<typeof trapSchema>;

export const TRAPS_FORMAT = { version: 1, schema: z.object({ project: z.string(), traps: z.array(trapSchema) }) };

const trapsDir = (): string => join(storeDir(), "traps");
const trapsPath = (project: string): string => join(trapsDir(), `${fileName(project)}.json`);

/** Oldest first. */
export const readTraps = (project: string): Trap[] => readStored(trapsPath(project), TRAPS_FORMAT)?.traps ?? [];

/** Every project's traps. A file that cannot be read is passed to `report`. */
export function allTraps(report: (error: unknown) => void): { project: string; traps: Trap[] }[] {
  return listDir(trapsDir())
    .filter((name) => name.endsWith(".json"))
    .flatMap((name) => {
      try {
        return readStored(join(trapsDir(), name), TRAPS_FORMAT) ?? [];
      } catch (error) {
        report(error);
        return [];
      }
    });
}

/** The traps of the nearest project that `folder` is in. */
export function trapsAround(folder: string): { project: string; traps: Trap[] } {
  for (let project = resolve(folder); ; project = dirname(project)) {
    if (existsSync(trapsPath(project))) return { project, traps: readTraps(project) };
    // A repository inside another project's folder, such as the home folder, is a project of its own.
    if (project === dirname(project) || existsSync(join(project, ".git"))) return { project: folder, traps: [] };
  }
}

/** One line that is safe in a prompt or a terminal. */
export const trapLine = ({ label, failure, escape: steps }: Trap): string =>
  `${code(label)} kept failing with ${quote(failure.line)}, and passed after ${inert(steps.join(", then "), 400)}.`;

export const forgetTraps = (): void => rmSync(trapsDir(), { recursive: true, force: true, maxRetries: 3 });

export const knownTraps = (project: string): KnownTrap[] =>
  readTraps(project).map(({ failure, escape: steps }) => ({
    errors: failure.keys,
    remedy: `In an earlier session this failure went away after ${inert(steps.join(", then "), 200)}.`,
  }));
