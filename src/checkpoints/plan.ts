// What going back to a checkpoint would change, and what stands in its way. It runs inside `withShelf`.
import { readdirSync } from "node:fs";
import { isSecretFile } from "../redaction/secret-files";
import { type Bytes, onDisk, ownGit, parentOf, splitPaths } from "./git";
import type { Change, LeftAlone } from "./preview";
import { gitDirOf, refOf } from "./repository";
import { readNotes, writeTree } from "./snapshot";
import { isRepository, type Listing, listFiles, statOf } from "./work-tree";

/** Its paths are bytes. */
export interface Plan {
  changes: Change[];
  leftAlone: LeftAlone[];
  /** The present state, which holds every file that is to be overwritten or deleted. */
  tree: string;
  listing: Listing;
}

const ACTIONS: Record<string, Change["action"]> = { A: "create", D: "delete" };

/** The folders above `path`, outermost first. */
export const ancestorsOf = (path: Bytes): Bytes[] =>
  path.includes("/") ? [...ancestorsOf(parentOf(path)), parentOf(path)] : [];

export async function planRestore(root: string, id: string): Promise<Plan> {
  const { unsaved, touched } = await readNotes(root, id);
  const listing = await listFiles(root, touched);
  const tree = await writeTree(root, listing);
  const diff = ["diff-tree", "-r", "-z", "--no-renames", "--name-status", tree, refOf(id)];
  const fields = splitPaths(await ownGit(gitDirOf(root), {})(diff));
  const differences = fields.flatMap((path, i): Change[] =>
    i % 2 === 1 ? [{ path, action: ACTIONS[fields[i - 1] ?? ""] ?? "overwrite" }] : [],
  );

  const [unsavedThen, touchedSince] = [new Set(unsaved), new Set(touched)];
  const wasUnsaved = (path: Bytes) =>
    !touchedSince.has(path) && [...ancestorsOf(path), path].some((each) => unsavedThen.has(each));
  const deleted = differences.filter(({ path, action }) => action === "delete" && !wasUnsaved(path));
  const obstacleTo = obstacles(root, listing, new Set(deleted.map(({ path }) => path)));

  const plan: Plan = { changes: [], leftAlone: [], tree, listing };
  for (const change of differences) {
    const { path, action } = change;
    const reason =
      (action === "delete" && wasUnsaved(path) && "it was ignored, or in a nested repository, at the checkpoint") ||
      (action === "create" && obstacleTo(path));
    if (reason) plan.leftAlone.push({ path, reason });
    else plan.changes.push(change);
  }
  return plan;
}

/** A file can be created only where all that is in its way has been saved, and is to be deleted. */
function obstacles(root: string, { files }: Listing, deleted: Set<Bytes>) {
  const lowerCased = new Map([...deleted].map((path) => [path.toLowerCase(), files.get(path)?.ino]));
  // Where case is ignored, a file that is to be deleted can be found under another name.
  const isDeleted = (path: Bytes) =>
    deleted.has(path) || lowerCased.get(path.toLowerCase()) === (statOf(root, path)?.ino ?? -1);

  const willBeEmpty = (folder: Bytes): boolean =>
    readdirSync(onDisk(root, folder), "latin1").every((name) => {
      const path = `${folder}/${name}`;
      return statOf(root, path)?.isDirectory() ? name !== ".git" && willBeEmpty(path) : isDeleted(path);
    });

  return (path: Bytes): string | undefined => {
    if (isSecretFile(path)) return "it is a secret file";
    for (const folder of ancestorsOf(path)) {
      const stats = statOf(root, folder);
      if (!stats || isDeleted(folder)) return undefined;
      if (!stats.isDirectory()) return "an unsaved file or link stands where its folder was";
      if (isRepository(root, folder)) return "it is now in a nested repository";
    }
    const stats = statOf(root, path);
    if (!stats || isDeleted(path)) return undefined;
    if (!stats.isDirectory()) return "it is now ignored";
    return willBeEmpty(path) ? undefined : "a folder with unsaved files stands in its place";
  };
}
