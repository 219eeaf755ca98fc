// JSON files that carry a format version, and are never overwritten unless they were understood.
import { renameSync } from "node:fs";
import type * as z from "zod/mini";
import { fault } from "../text/errors";
import { readText } from "./files";
import { type ReplaceOptions, replaceLocked } from "./lock";
import { logError } from "./log";

export interface Format<T> extends ReplaceOptions {
  version: number;
  /** The file's fields, apart from `version`. */
  schema: z.ZodMiniType<T>;
}

/** The `code` of the errors thrown here. */
export const DAMAGED = "EDAMAGED";
export const NEWER = "ENEWER";

export const serialise = <T extends object>(value: T, { version }: Format<T>): string =>
  JSON.stringify({ version, ...value });

/** Needs no lock, because writers replace the file in one step. Throws if the file is damaged or too new. */
export function readStored<T>(path: string, format: Format<T>): T | undefined {
  const text = readText(path);
  if (text === undefined) return undefined;
  let json: { version?: unknown } | null;
  try {
    json = JSON.parse(text);
  } catch {
    throw fault(DAMAGED, `${path} is damaged: ${text.trim() ? "it is not valid JSON" : "it is empty"}`);
  }
  const version = json?.version;
  if (typeof version === "number" && version > format.version) {
    throw fault(NEWER, `${path} has format version ${version}, from a newer AttractorFlow; upgrade to read it`);
  }
  if (version !== format.version) throw fault(DAMAGED, `${path} is damaged: it has no known format version`);
  const parsed = format.schema.safeParse(json);
  if (parsed.success) return parsed.data;
  throw fault(DAMAGED, `${path} is damaged: bad value at "${parsed.error.issues[0]?.path.join(".")}"`);
}

/**
 * Stores what `change` returns, or nothing if it returns undefined, and resolves to the file's final contents.
 * `change` runs under the lock: it must be quick, and may be called more than once.
 */
export async function updateStored<T extends object>(
  path: string,
  format: Format<T>,
  change: (current: T | undefined) => T | undefined,
): Promise<T | undefined> {
  let result: T | undefined;
  const produce = () => {
    const current = readOrMoveAside(path, format);
    const next = change(current);
    result = next ?? current;
    return next && serialise(next, format);
  };
  await replaceLocked(path, produce, format);
  return result;
}

function readOrMoveAside<T>(path: string, format: Format<T>): T | undefined {
  try {
    return readStored(path, format);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== DAMAGED) throw error;
    const aside = `${path}.damaged-${Date.now()}`;
    renameSync(path, aside);
    logError("store", `${(error as Error).message}; moved to ${aside}`);
    return undefined;
  }
}
