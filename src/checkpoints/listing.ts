// Which files of a work tree belong in a checkpoint, and what is there besides.
import { lstatSync, type Stats } from "node:fs";
import { relative, sep } from "node:path";
import { errorCode } from "../files/files";
import { realFolder } from "../files/folders";
import { cacheDir, storeDir } from "../files/paths";
import { isSecretFile } from "../redaction/secret-files";
import { ancestorsOf, asBytes, type Bytes, type Git, onDisk, parentOf, splitPaths } from "./git";

/** The little that is needed of a file's `Stats`. Holding those whole for a large tree keeps the garbage collector busy. */
export interface FileInfo extends Pick<Stats, "mode" | "size" | "ino" | "ctimeMs"> {
  /** Otherwise it is a link. */
  regular: boolean;
}

function infoOf(stats: Stats): FileInfo {
  const { mode, size, ino, ctimeMs } = stats;
  return { mode, size, ino, ctimeMs, regular: stats.isFile() };
}

export interface Listing {
  root: string;
  /** When the listing began. */
  at: number;
  files: Map<Bytes, FileInfo>;
  /** The folders that those files are in, or would be in if they had not been deleted. */
  folders: Map<Bytes, Stats>;
  /** Folders that hold none of those files. */
  emptyFolders: Bytes[];
  /** What is there but not saved: ignored files and folders, and nested repositories. */
  unsaved: Bytes[];
  /** Files that git would save and we do not, with the reason. */
  withheld: Map<Bytes, string>;
  /** Tracked files and folders that a sparse checkout leaves out. */
  sparse: Bytes[];
}

export const SECRET_FILE = "it is a secret file";

export function statOf(root: string, path: Bytes): Stats | undefined {
  try {
    return lstatSync(onDisk(root, path), { throwIfNoEntry: false });
  } catch (error) {
    if (errorCode(error) === "ENOTDIR" || errorCode(error) === "EACCES") return undefined;
    throw error;
  }
}

export const isRepository = (root: string, folder: Bytes): boolean => statOf(root, `${folder}/.git`) !== undefined;

/** Gives the one of `paths` that is a path, or a folder above it. */
export function coverer(paths: Bytes[]): (path: Bytes) => Bytes | undefined {
  const all = new Set(paths);
  if (all.size === 0) return () => undefined;
  return (path) => {
    for (let at = path; at; at = parentOf(at)) if (all.has(at)) return at;
    return undefined;
  };
}

/** Tracked files, untracked ones that are not ignored, and `extra`, as far as they exist. */
export async function listFiles(root: string, git: Git, extra: Bytes[] = []): Promise<Listing> {
  const at = Date.now();
  const list = (...flags: string[]) =>
    git(["ls-files", "-z", "--others", "--exclude-standard", ...flags]).then(splitPaths);
  const [tagged, ignored, untracked] = await Promise.all([
    list("--cached", "-t"),
    list("--ignored", "--directory"),
    list("--directory"),
  ]);
  const ours = [storeDir(), cacheDir()].map((each) => asBytes(relative(root, realFolder(each)).replaceAll(sep, "/")));
  const isInOurs = coverer(ours);
  // Git also names a folder that merely has nothing else in it, followed by what is ignored there.
  const unsaved = ignored
    .filter((path, i) => !(path.endsWith("/") && ignored[i + 1]?.startsWith(path)))
    .map((path) => path.replace(/\/$/, ""))
    .filter((path) => !isInOurs(path));
  const folders = new Map<Bytes, Stats>([["", lstatSync(root)]]);
  const foreign = new Set(ours);

  /** A real folder of this work tree: not reached through a link, and neither another repository nor our store. */
  function isOwn(folder: Bytes): boolean {
    if (folders.has(folder)) return true;
    if (foreign.has(folder)) return false;
    const stats = isOwn(parentOf(folder)) ? statOf(root, folder) : undefined;
    if (stats?.isDirectory() && !isRepository(root, folder)) {
      folders.set(folder, stats);
      return true;
    }
    if (stats?.isDirectory()) unsaved.push(folder);
    foreign.add(folder);
    return false;
  }

  const files = new Map<Bytes, FileInfo>();
  const withheld = new Map<Bytes, string>();
  function add(path: Bytes): boolean {
    const stats = isOwn(parentOf(path)) ? statOf(root, path) : undefined;
    // A submodule is listed as if it were a file.
    if (stats?.isDirectory()) isOwn(path);
    else if (stats && isSecretFile(path)) withheld.set(path, SECRET_FILE);
    else if (stats?.isFile() || stats?.isSymbolicLink()) files.set(path, infoOf(stats));
    return stats !== undefined;
  }

  const sparse = new Set<Bytes>();
  for (const entry of tagged) {
    const path = entry.slice(2);
    if (!add(path) && entry.startsWith("S")) sparse.add(ancestorsOf(path).find((each) => !isOwn(each)) ?? path);
  }
  for (const path of extra) if (!files.has(path)) add(path);
  const emptyFolders = untracked
    .flatMap((path) => (path.endsWith("/") ? [path.slice(0, -1)] : []))
    .filter((folder) => !folders.has(folder) && !foreign.has(folder));
  return { root, at, files, folders, emptyFolders, unsaved, withheld, sparse: [...sparse] };
}
