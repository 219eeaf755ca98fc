// A project is a repository, with all its work trees. Git itself is not run: a hook has no time for it.
import { statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { readHead } from "./files";
import { contains, realFolder } from "./folders";

/** Where work trees are usually kept. The path is all that is left of one that has been deleted. */
const NESTED_WORK_TREE = /[\\/](?:\.[\w-]+[\\/]|\.)worktrees[\\/][^\\/]+/;

/** The main work tree of the repository that `folder` is in, or else the folder itself. Links are resolved. */
export const projectOf = (folder: string): string => locate(folder).project;

/** The top of the work tree that `folder` is in, or else the folder itself. */
export const workTreeOf = (folder: string): string => locate(folder).workTree;

/** The same folder in the main work tree: /app/web for /app-fix/web. */
export function inMainWorkTree(folder: string): string {
  const { start, workTree, project } = locate(folder);
  return workTree === project ? folder : join(project, relative(workTree, start));
}

function locate(folder: string) {
  const start = realFolder(resolve(folder));
  const home = realFolder(homedir());
  const nested = NESTED_WORK_TREE.exec(start);
  // Some clients keep the work trees of all projects together, in a folder of the home.
  const isNested = nested && !contains(start.slice(0, nested.index), home);
  const nestedTop = isNested ? start.slice(0, nested.index + nested[0].length) : undefined;

  // A home folder under git holds dotfiles, and does not make one project of everything below it.
  for (let at = start; at === start || !contains(at, home); at = dirname(at)) {
    const git = attempt(() => statSync(join(at, ".git"), { throwIfNoEntry: false }));
    if (git) {
      const workTree = nestedTop && nestedTop.length > at.length ? nestedTop : at;
      return { start, workTree, project: git.isFile() ? mainWorkTree(at) : at };
    }
    if (at === dirname(at)) break;
  }
  return { start, workTree: nestedTop ?? start, project: isNested ? start.slice(0, nested.index) : start };
}

/** A recorded folder may since have become a file, or unreadable. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** A linked work tree's `.git` file points into `<main>/.git/worktrees/`. A submodule's points elsewhere. */
function mainWorkTree(root: string): string {
  const pointer = attempt(() => readHead(join(root, ".git"), 4096)) ?? "";
  const [, target, common] = /^gitdir: ((.+)[\\/]worktrees[\\/][^\\/\r\n]+?)[\\/]?\s*$/.exec(pointer) ?? [];
  if (!target || !common) return root;
  // Only a repository of its own has objects: here, a submodule in a folder named worktrees.
  if (attempt(() => statSync(resolve(root, target, "objects")))) return root;
  const gitDir = realFolder(resolve(root, common));
  if (basename(gitDir).startsWith(".")) return dirname(gitDir);
  // A submodule's git folder names its work tree. A bare repository has none, and stands for the project itself.
  const [, workTree] =
    /^\s*worktree = (.+?)\s*$/m.exec(attempt(() => readHead(join(gitDir, "config"), 4096)) ?? "") ?? [];
  return workTree ? resolve(gitDir, workTree) : gitDir;
}
