// Carries out a plan: the only code that changes the user's files.
import { chmodSync, readdirSync, rmdirSync, rmSync, type Stats, unlinkSync } from "node:fs";
import { join } from "node:path";
import { type Bytes, joinPaths, onDisk, ownGit } from "./git";
import { ancestorsOf, type Plan } from "./plan";
import { gitDirOf, refOf } from "./repository";
import { statOf } from "./work-tree";

export async function applyPlan(root: string, id: string, { changes, listing }: Plan): Promise<void> {
  const pathsBut = (excluded: string) => changes.flatMap(({ path, action }) => (action === excluded ? [] : [path]));
  const [removed, written] = [pathsBut("create"), pathsBut("delete")];
  const index = join(gitDirOf(root), "restore-index");
  const git = ownGit(gitDirOf(root), { root, index });
  // Without --force, so all that can be removed is what the plan lists and has saved.
  const write = () => git(["checkout-index", "-z", "--stdin"], joinPaths(written));
  rmSync(`${index}.lock`, { force: true });
  try {
    await git(["read-tree", refOf(id)]);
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
    rmSync(index, { force: true });
    for (const path of written) keepPermissions(root, path, listing.files.get(path));
  }
  removeEmptyFolders(root, removed);
}

/** And not reached through a link. */
const isFolder = (root: string, path: Bytes) =>
  [...ancestorsOf(path), path].every((each) => statOf(root, each)?.isDirectory());

function removeEmptyTree(root: string, folder: Bytes): void {
  for (const name of readdirSync(onDisk(root, folder), "latin1")) {
    if (statOf(root, `${folder}/${name}`)?.isDirectory()) removeEmptyTree(root, `${folder}/${name}`);
  }
  rmdirSync(onDisk(root, folder));
}

function removeEmptyFolders(root: string, removed: Bytes[]): void {
  // The user's shell may be standing in one.
  const here = Buffer.from(process.cwd());
  for (const folder of [...new Set(removed.flatMap(ancestorsOf))].reverse()) {
    const path = onDisk(root, folder);
    if (isFolder(root, folder) && readdirSync(path).length === 0 && !path.equals(here)) rmdirSync(path);
  }
}

/** Git knows only whether a file is executable, and a private one has to stay private. */
function keepPermissions(root: string, path: Bytes, before: Stats | undefined): void {
  const now = statOf(root, path);
  if (!before?.isFile() || !now?.isFile() || now.mode === before.mode) return;
  const executable = before.mode & 0o111 || (before.mode & 0o444) >> 2;
  chmodSync(onDisk(root, path), (before.mode & 0o666) | (now.mode & 0o100 ? executable : 0));
}
