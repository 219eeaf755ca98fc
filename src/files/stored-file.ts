// JSON files that carry a format version, and are never overwritten unless they were understood.
import type * as z from "zod/mini";
import { fault } from "../text/errors";
import { errorCode, readHead, readText } from "./files";
import { type ReplaceOptions, replaceLocked } from "./lock";
import { logError } from "./log";
import { placeOf, SIGNATURE } from "./own-files";
import { renameOver } from "./replace";

type Fields = Record<string, unknown>;

export interface Format<T> extends ReplaceOptions {
  version: number;
  /** The file's fields, apart from `version`. */
  schema: z.ZodMiniType<T>;
  /**
   * By older version, how its fields become those of the next. They have not been checked, so a migration may throw;
   * the file then counts as damaged. Reading leaves the file as it is, and the next update stores the new version.
   */
  migrations?: Record<number, (fields: Fields) => object>;
}

/** The `code` of the errors thrown here. */
export const DAMAGED = "EDAMAGED";
export const NEWER = "ENEWER";
export const FOREIGN = "EFOREIGN";

/** With the `path` that it is for, the file is signed, so that `isOwnFile` knows it. */
export const serialise = <T extends object>(value: T, { version }: Format<T>, path?: string): string =>
  JSON.stringify({ version, ...value, [SIGNATURE]: path && placeOf(path) });

/** The version that a file opens with; 0 if it has none. */
export const storedVersion = (path: string): number => Number(/"version":\s*(\d+)/.exec(readHead(path, 64))?.[1] ?? 0);

/** Needs no lock, because writers replace the file in one step. Throws if the file is damaged, too new or not ours. */
export function readStored<T>(path: string, format: Format<T>): T | undefined {
  const text = readText(path);
  if (text === undefined) return undefined;
  const damaged = (how: string) => fault(DAMAGED, `${path} is damaged: ${how}`);
  let json: Fields | null;
  try {
    json = JSON.parse(text);
  } catch {
    throw damaged(text.trim() ? "it is not valid JSON" : "it is empty");
  }
  const { version, [SIGNATURE]: _place, ...stored } = typeof json === "object" && json ? json : ({} as Fields);
  if (typeof version !== "number") {
    // No accident turns one of our files into other, whole JSON.
    if (Object.keys(stored).length > 0) throw fault(FOREIGN, `${path} is not a file of ours, so it was left alone`);
    throw damaged("it has no known format version");
  }
  if (version > format.version) {
    throw fault(NEWER, `${path} has format version ${version}, from a newer AttractorFlow; upgrade to read it`);
  }

  let fields = stored;
  for (let from = version; from !== format.version; from++) {
    const migrate = format.migrations?.[from];
    if (!migrate) throw damaged("it has no known format version");
    try {
      fields = migrate(fields) as Fields;
    } catch {
      throw damaged(`it is not what format version ${from} holds`);
    }
  }
  const parsed = format.schema.safeParse(fields);
  if (parsed.success) return parsed.data;
  throw damaged(`bad value at "${parsed.error.issues[0]?.path.join(".")}"`);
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
    return next && serialise(next, format, path);
  };
  await replaceLocked(path, produce, format);
  return result;
}

function readOrMoveAside<T>(path: string, format: Format<T>): T | undefined {
  try {
    return readStored(path, format);
  } catch (error) {
    if (errorCode(error) !== DAMAGED) throw error;
    const aside = `${path}.damaged-${Date.now()}`;
    renameOver(path, aside);
    logError("store", `${(error as Error).message}; moved to ${aside}`);
    return undefined;
  }
}
