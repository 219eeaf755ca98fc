// The traps of each project: loops that the agent once got out of.
import { join } from "node:path";
import * as z from "zod/mini";
import { overlap } from "../regimes/failures";
import { type Trap, trapSchema } from "../regimes/traps";
import { fileName, storeDir } from "../store/paths";
import { readStored, updateStored } from "../store/stored-file";

const MAX_TRAPS = 50;

export const TRAPS_FORMAT = { version: 1, schema: z.object({ project: z.string(), traps: z.array(trapSchema) }) };

export const trapsDir = (): string => join(storeDir(), "traps");
export const trapsPath = (project: string): string => join(trapsDir(), `${fileName(project)}.json`);

/** Oldest first. */
export const readTraps = (project: string): Trap[] => readStored(trapsPath(project), TRAPS_FORMAT)?.traps ?? [];

/** The latest way out of a failure replaces an earlier one. */
export async function keepTrap(project: string, trap: Trap): Promise<void> {
  await updateStored(trapsPath(project), TRAPS_FORMAT, (stored) => {
    const others = stored?.traps.filter(({ failure }) => overlap(failure, trap.failure) < 1) ?? [];
    return { project, traps: [...others, trap].slice(-MAX_TRAPS) };
  });
}
