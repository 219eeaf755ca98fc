// Carries out a plan: the only code that changes the user's files.
import { chmodSync, readdirSync, rmdirSync, unlinkSync } from "node:fs";
import nodePath, { join } from "node:path";
import { isMainThread } from "node:worker_threads";
import { ancestorsOf, asText, type Bytes, joinPaths, onDisk, ownGit } from "./git";
import { statOf } from "./listing";
import { modeLookup, modeOf, withExecutableBit } from "./permissions";
import type { Plan, Target } from "./plan";
import { refOf } from "./repository";

const OTHERS_READ = 0o004;

export async function applyPlan({ repository, checkpoint, root }: Target, plan: Plan): Promise<void> {
  const pathsBut = (excluded: string) =>
    plan.changes.flatMap(({ path, action }) => (action === excluded ? [] : [path]));
  const [removed, written] = [pathsBut("create"), pathsBut("delete")];
  const newFolders = foldersOf(written).filter((folder) => !isFolder(root, folder));
  const git = ownGit(repository.gitDir, { root, index: join(repository.gitDir, "restore-index") });
  // Without --force, so all that can be removed is what the plan lists and has saved.
  const checkOut = () => git(["checkout-index", "-z", "--stdin"], joinPaths(written));
  const hasPrivateFile = written.some((path) => !((plan.modeFor(path) ?? OTHERS_READ) & OTHERS_READ));
  const write = () => (hasPrivateFile ? privately(checkOut) : checkOut());
  await git(["read-tree", refOf(checkpoint.id)]);
  try {
    try {
      for (const path of removed) unlinkSync(onDisk(root, path));
      for (const path of written) if (isFolder(root, path)) removeEmptyTree(root, path);
    } catch (error) {
      // The files that were removed in order to be rewritten must not be left missing.
      await write().catch(() => {});
      throw error;
    }
    await write();
  } finally {
    setPermissions(plan, written, newFolders);
  }
  const wereEmpty = new Set(plan.notes.emptyFolders);
  for (const folder of foldersOf(removed)) {
    const stays = wereEmpty.has(folder) || isWorkingFolder(root, folder, process.cwd());
    if (!stays && isFolder(root, folder) && readdirSync(onDisk(root, folder)).length === 0) {
      rmdirSync(onDisk(root, folder));
    }
  }
}

/** The process that `start` starts makes its files private, so that none lies open until its permissions are set. */
function privately<T>(start: () => T): T {
  // A worker thread may not change the mask.
  if (!isMainThread) return start();
  const usual = process.umask(0o077);
  try {
    return start();
  } finally {
    process.umask(usual);
  }
}

/** Each before the folder that holds it. */
const foldersOf = (paths: Bytes[]): Bytes[] => [...new Set(paths.flatMap(ancestorsOf))].reverse();

/** The user's shell may be standing in a folder, and Windows refuses to remove it then. */
export const isWorkingFolder = (root: string, folder: Bytes, cwd: string, paths = nodePath): boolean =>
  paths.relative(paths.join(root, asText(folder)), cwd) === "";

/** And not reached through a link. */
const isFolder = (root: string, path: Bytes) =>
  [...ancestorsOf(path), path].every((each) => statOf(root, each)?.isDirectory());

function removeEmptyTree(root: string, folder: Bytes): void {
  for (const name of readdirSync(onDisk(root, folder), "latin1")) {
    if (statOf(root, `${folder}/${name}`)?.isDirectory()) removeEmptyTree(root, `${folder}/${name}`);
  }
  rmdirSync(onDisk(root, folder));
}

function setPermissions({ listing: { root, files }, notes, modeFor }: Plan, written: Bytes[], folders: Bytes[]): void {
  const realFolders = new Set(foldersOf(written).filter((folder) => isFolder(root, folder)));
  for (const path of written) {
    const [before, now] = [files.get(path), statOf(root, path)];
    // After a failure, a link may still stand where one of its folders should be.
    if (!now?.isFile() || !ancestorsOf(path).every((folder) => realFolders.has(folder))) continue;
    const mode = modeFor(path) ?? (before?.regular ? withExecutableBit(modeOf(before), modeOf(now)) : modeOf(now));
    if (mode !== modeOf(now)) chmodSync(onDisk(root, path), mode);
  }
  const recordedMode = modeLookup(notes.folderModes);
  for (const folder of folders.filter((each) => realFolders.has(each))) {
    const [mode, now] = [recordedMode(folder), statOf(root, folder)];
    if (now && mode !== undefined && mode !== modeOf(now)) chmodSync(onDisk(root, folder), (now.mode & 0o7000) | mode);
  }
}
