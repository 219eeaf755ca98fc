// What the user's repository says about its work tree: where it is, its HEAD, and what git is in the middle of.
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { contains, realFolder } from "../files/folders";
import { messageOf } from "../text/text";
import { asText, type Bytes, splitPaths, theirGit } from "./git";

const revParse = async (folder: string, option: string) =>
  asText(await theirGit(folder)(["rev-parse", option])).replace(/\n$/, "");

/** The top of the work tree that `folder` is in; undefined outside git. */
export async function findWorkTree(folder: string): Promise<string | undefined> {
  if (!existsSync(folder)) return undefined;
  try {
    return realpathSync(await revParse(folder, "--show-toplevel"));
  } catch (error) {
    if (/not a git repository|must be run in a work tree|invalid gitfile/.test(messageOf(error))) return undefined;
    throw error;
  }
}

/** The usual places of home folders, for when HOME names another one, as it may under sudo or in a sandbox. */
const USUAL_HOME =
  /^(?:\/root|(?:\/var|\/usr)?\/home(?:\/[^/]+)?|(?:[a-z]:|\/mnt\/[a-z])?[\\/]Users(?:[\\/][^\\/]+)?)$/i;

/**
 * Whether saving `root` would copy a home folder. Containers often keep a project in /home/app, so a folder that only
 * looks like a home counts unless it is one of the `projects`.
 */
export const takesInHome = (root: string, projects: string[]): boolean =>
  contains(realFolder(root), realFolder(homedir())) ||
  (USUAL_HOME.test(root) && !projects.some((project) => realFolder(project) === realFolder(root)));

/** Git answers no by exiting with 1. */
const orNo = (error: unknown) => ((error as { code?: unknown }).code === 1 ? null : Promise.reject(error));

const commitOf = (root: string, name: string): Promise<string | null> =>
  theirGit(root)(["rev-parse", "--quiet", "--verify", `${name}^{commit}`]).then((commit) => commit.trim(), orNo);

/** Null before the first commit. */
export const headOf = (root: string): Promise<string | null> => commitOf(root, "HEAD");

export const hasCommit = async (root: string, commit: string | null): Promise<boolean> =>
  commit !== null && (await commitOf(root, commit)) !== null;

export const isIgnored = async (folder: string): Promise<boolean> =>
  (await theirGit(folder)(["check-ignore", "--quiet", "."]).catch(orNo)) !== null;

/** What git leaves in its directory until an operation ends, and the command that gives the operation up. */
const OPERATIONS = [
  ["rebase-apply/applying", "`git am`", "git am --abort"],
  ["rebase-apply", "a rebase", "git rebase --abort"],
  ["rebase-merge", "a rebase", "git rebase --abort"],
  ["MERGE_HEAD", "a merge", "git merge --abort"],
  ["CHERRY_PICK_HEAD", "a cherry-pick", "git cherry-pick --abort"],
  ["REVERT_HEAD", "a revert", "git revert --abort"],
  ["sequencer", "a cherry-pick or revert", "git cherry-pick --quit"],
  ["SQUASH_MSG", "a squash merge", "git reset --merge"],
] as const;

export async function unfinishedOperation(root: string): Promise<{ name: string; abort: string } | undefined> {
  // A damaged index is no reason to refuse.
  const conflicts = theirGit(root)(["ls-files", "--unmerged"]).catch(() => "");
  const gitDir = await revParse(root, "--absolute-git-dir");
  const [, name, abort] = OPERATIONS.find(([file]) => existsSync(join(gitDir, file))) ?? [];
  if (name && abort) return { name, abort };
  // `git stash pop` leaves nothing else.
  return (await conflicts) ? { name: "a merge with conflicts", abort: "git reset --merge" } : undefined;
}

/** The files of `commit`, if the checkout is or ever was sparse. Any of them may have been missing for that reason. */
export async function maybeSparse(root: string, commit: string | null): Promise<Bytes[]> {
  const wasSparse = existsSync(join(await revParse(root, "--absolute-git-dir"), "info", "sparse-checkout"));
  if (!wasSparse || !commit || !(await hasCommit(root, commit))) return [];
  return splitPaths(await theirGit(root)(["ls-tree", "-r", "-z", "--name-only", commit]));
}
