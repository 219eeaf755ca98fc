// What the user's repository says about its work tree: where it is, its HEAD, and which files belong to it.
import { existsSync, lstatSync, realpathSync, type Stats } from "node:fs";
import { relative, sep } from "node:path";
import { errorCode } from "../files/files";
import { storeDir } from "../files/paths";
import { isSecretFile } from "../redaction/secret-files";
import { messageOf } from "../text/text";
import { asBytes, asText, type Bytes, onDisk, parentOf, splitPaths, theirGit } from "./git";

export interface Listing {
  files: Map<Bytes, Stats>;
  /** The folders that those files are in, or would be in if they had not been deleted. */
  folders: Bytes[];
  /** What is there but not saved: ignored files and folders, and nested repositories. */
  unsaved: Bytes[];
}

/** The top of the work tree that `folder` is in; undefined outside git. */
export async function findWorkTree(folder: string): Promise<string | undefined> {
  if (!existsSync(folder)) return undefined;
  try {
    return realpathSync(asText(await theirGit(folder)(["rev-parse", "--show-toplevel"])).replace(/\n$/, ""));
  } catch (error) {
    if (/not a git repository|must be run in a work tree/.test(messageOf(error))) return undefined;
    throw error;
  }
}

/** Git answers no by exiting with 1. */
const orNo = (error: unknown) => ((error as { code?: unknown }).code === 1 ? null : Promise.reject(error));

/** Null before the first commit. */
export const headOf = (root: string): Promise<string | null> =>
  theirGit(root)(["rev-parse", "--quiet", "--verify", "HEAD"]).then((commit) => commit.trim(), orNo);

/** As when a project lies in a home folder whose repository ignores all but its dotfiles. */
export const isIgnored = (folder: string): Promise<boolean> =>
  theirGit(folder)(["check-ignore", "--quiet", "."])
    .then(Boolean, orNo)
    .then((answer) => answer !== null);

export function statOf(root: string, path: Bytes): Stats | undefined {
  try {
    return lstatSync(onDisk(root, path), { throwIfNoEntry: false });
  } catch (error) {
    if (errorCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

export const isRepository = (root: string, folder: Bytes): boolean => statOf(root, `${folder}/.git`) !== undefined;

/** Tracked files, untracked ones that are not ignored, and `extra`, as far as they exist. */
export async function listFiles(root: string, extra: Bytes[], signal?: AbortSignal): Promise<Listing> {
  const list = (...flags: string[]) =>
    theirGit(root, signal)(["ls-files", "-z", "--others", "--exclude-standard", ...flags]).then(splitPaths);
  const [listed, ignored] = await Promise.all([list("--cached"), list("--ignored", "--directory")]);
  // Git also names a folder that merely has nothing else in it, followed by what is ignored there.
  const unsaved = ignored
    .filter((path, i) => !(path.endsWith("/") && ignored[i + 1]?.startsWith(path)))
    .map((path) => path.replace(/\/$/, ""));
  const store = asBytes(relative(root, realpathSync(storeDir())).replaceAll(sep, "/"));
  const folders = new Map<Bytes, boolean>([["", true]]);

  /** A real folder of this work tree: not reached through a link, and neither another repository nor our store. */
  function isOwn(folder: Bytes): boolean {
    let own = folders.get(folder);
    if (own === undefined) {
      own = folder !== store && isOwn(parentOf(folder)) && statOf(root, folder)?.isDirectory() === true;
      if (own && isRepository(root, folder)) {
        own = false;
        unsaved.push(folder);
      }
      folders.set(folder, own);
    }
    return own;
  }

  const files = new Map<Bytes, Stats>();
  for (const path of [...listed, ...extra]) {
    const stats = isOwn(parentOf(path)) && !isSecretFile(path) ? statOf(root, path) : undefined;
    if (stats?.isFile() || stats?.isSymbolicLink()) files.set(path, stats);
    // A submodule is listed as if it were a file.
    else if (stats?.isDirectory()) isOwn(path);
  }
  return { files, unsaved, folders: [...folders].flatMap(([folder, own]) => (own ? [folder] : [])) };
}
