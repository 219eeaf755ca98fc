// A project is a repository, with all its work trees.
import { statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { readHead } from "./files";
import { contains } from "./folders";

/** Where work trees are usually kept. The path is all that is left of one that has been deleted. */
const NESTED_WORK_TREE = /[\\/](?:\.[\w-]+[\\/]|\.)worktrees[\\/].*/;

/**
 * The main work tree of the repository that `folder` is in, or else the folder itself. A home folder under git holds
 * dotfiles, and does not make one project of everything below it.
 */
export function projectOf(folder: string): string {
  const start = resolve(folder);
  for (let at = start; at === start || !contains(at, homedir()); at = dirname(at)) {
    const git = gitEntry(at);
    if (git) return git.isFile() ? mainWorkTree(at) : at;
    if (at === dirname(at)) break;
  }
  return start.replace(NESTED_WORK_TREE, "");
}

function gitEntry(folder: string) {
  try {
    return statSync(join(folder, ".git"), { throwIfNoEntry: false });
  } catch {
    // A recorded folder may since have become a file, or unreadable.
    return undefined;
  }
}

/** A linked work tree's `.git` file points into `<main>/.git/worktrees/`. A submodule's points elsewhere. */
function mainWorkTree(root: string): string {
  const [, common] = /^gitdir: (.+)[\\/]worktrees[\\/][^\\/\r\n]+\s*$/.exec(readHead(join(root, ".git"), 4096)) ?? [];
  if (!common) return root;
  const gitDir = resolve(root, common);
  return basename(gitDir).startsWith(".") ? dirname(gitDir) : gitDir;
}
