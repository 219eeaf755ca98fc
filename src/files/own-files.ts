// Tells our files from the user's, for everything that deletes. The store may be a folder that holds other things
// too, so a name proves nothing: a file is ours if it holds what we write, and lies where we would have put it.
// A copy that the user made of one of ours is therefore theirs.
import { lstatSync, readdirSync, rmSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { readHead, readText, removeIfEmpty } from "./files";
import { isDraft } from "./lock";
import { fileName, isOurLog, storeDir } from "./paths";

/** The last key of each stored file. Its value is the file's place in the store. */
export const SIGNATURE = "attractorflow";

export const placeOf = (path: string): string => relative(storeDir(), path).replaceAll(sep, "/");

const HEAD_BYTES = 16_384;
/** No file of ours lies deeper, so a large tree of the user's is not walked. */
const MAX_DEPTH = 4;
const MOVED_ASIDE = /\.damaged-\d{13}$/;
const LOCK = /\.(?:json|mode|mute|embedder)\.lock$/;
const OPENING = /^\ufeff?\{\s*"version":\s*\d+,\s*"(\w+)":/;
const SESSION_ID = /"sessionId":\s*("(?:[^"\\]|\\.)*")/;

/** Release 0.1.0 did not sign its files. Each is known by its place and the key that follows `version`. */
const FIRST_KEYS: [place: RegExp, key: string][] = [
  [/^install\.json$/, "node"],
  [/^memory\/memory\.json$/, "state"],
  [/^memory\/runs\.json$/, "runs"],
  [/^memory\/queue\.json$/, "entries"],
  [/^checkpoints\/[^/]+~\w+\/checkpoints\.json$/, "root"],
  [/^traps\/[^/.]+~\w+\.json$/, "project"],
];

/** What is not JSON. */
const OTHER_FILES: [place: RegExp, isOurs: (path: string) => boolean][] = [
  [/^sessions\/[\w~-]+\.mode$/, (path) => /^(?:off|observe|steer|halt)\n$/.test(readHead(path, 16))],
  [/^sessions\/[\w~-]+\.mute$/, (path) => /^mute:[a-z,-]*\n$/.test(readHead(path, 1024))],
  [/^\.(?:tidied|told-[\w-]+)$/, (path) => /^\d{4}-\d\d-\d\dT[\d:.]+Z\n$/.test(readHead(path, 64))],
  [/^(?:attractorflow-)?errors\.log(?:\.1)?$/, isOurLog],
  // The Workers runtime's databases, from `npm run worker`.
  [/^worker\/attractorflow-MemoryObject\/(?:[0-9a-f]{64}|metadata)\.sqlite(?:-shm|-wal)?$/, () => true],
];

/** Whether we wrote this file of the store, in any version. A link, or a file that cannot be read, is not ours. */
export function isOwnFile(path: string): boolean {
  try {
    if (!lstatSync(path).isFile()) return false;
    const place = placeOf(path);
    if (LOCK.test(dirname(place))) return isDraft(path);
    const original = place.replace(MOVED_ASIDE, "");
    if (original.endsWith(".json")) return isStoredFile(path, original);
    return OTHER_FILES.some(([pattern, isOurs]) => pattern.test(place) && isOurs(path));
  } catch {
    return false;
  }
}

function isStoredFile(path: string, place: string): boolean {
  const head = readHead(path, HEAD_BYTES);
  const firstKey = OPENING.exec(head)?.[1];
  // A power cut leaves a file empty or full of zeros. The user's may be empty too, but has no such name.
  if (firstKey === undefined) return MOVED_ASIDE.test(path) && /^(?:\0*|\{"version":\d*,?"?\w*"?)$/.test(head);
  if (FIRST_KEYS.some(([pattern, key]) => pattern.test(place) && key === firstKey)) return true;

  const [, session] = /^sessions\/([\w~-]+)(?:\/[\w~-]+)?\.json$/.exec(place) ?? [];
  const sessionId = firstKey === "project" && SESSION_ID.exec(head)?.[1];
  if (session && sessionId) return fileName(JSON.parse(sessionId)) === session;

  const text = readText(path) ?? "";
  try {
    return JSON.parse(text)[SIGNATURE] === place;
  } catch {
    // Cut short, and the signature with it. We write one line, without spaces.
    return /^\{"version":\d+,"[^\n]*$/.test(text);
  }
}

export interface Listing {
  /** Files, and the folders of locks after their contents. */
  own: string[];
  /** Everything else, but for folders that could be looked into. */
  others: string[];
}

/** Sorts what lies at or under `path`, which is in the store. Links are not followed below its top level. */
export function listOwnFiles(path: string): Listing {
  const listing: Listing = { own: [], others: [] };
  function visit(at: string) {
    const stats = lstatSync(at, { throwIfNoEntry: false });
    if (!stats) return;
    const depth = placeOf(at).split("/").length;
    // The user may have moved sessions/ or its like to another disk.
    const mayBeFolder = stats.isDirectory() || (depth === 1 && stats.isSymbolicLink());
    const names = mayBeFolder && depth < MAX_DEPTH ? namesIn(at) : undefined;
    if (!names) return void listing[isOwnFile(at) ? "own" : "others"].push(at);
    for (const name of names) visit(join(at, name));
    if (LOCK.test(at)) listing.own.push(at);
  }
  visit(path);
  return listing;
}

function namesIn(folder: string): string[] | undefined {
  try {
    return readdirSync(folder);
  } catch {
    return undefined;
  }
}

/** Deletes our files at or under `path`, apart from those in `except`. Returns the paths that were not ours. */
export function removeOwnFiles(path: string, except: string[] = []): string[] {
  const { own, others } = listOwnFiles(path);
  removeFiles(
    own.filter((file) => !except.includes(file)),
    path,
  );
  return others;
}

/** Deletes these files, and the folders up to and including `top` that this leaves empty. */
export function removeFiles(paths: string[], top: string): void {
  for (const path of paths) {
    if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) removeIfEmpty(path);
    else rmSync(path, { force: true });
    let folder = dirname(path);
    while (folder.length >= top.length && removeIfEmpty(folder)) folder = dirname(folder);
  }
}
