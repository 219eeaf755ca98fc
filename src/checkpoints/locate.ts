// Finds a folder's checkpoints. It cannot rely on git or on the path: either may be what the agent has just broken.
import { existsSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import { chooseSessionId, readSession } from "../sessions/sessions";
import { oneLine } from "../text/text";
import { allRepositories } from "./ownership";
import { type Checkpoint, CheckpointRepository, folderIdOf } from "./repository";
import { findWorkTree, hasCommit } from "./work-tree";

export interface Located {
  checkpoint: Checkpoint;
  repository: CheckpointRepository;
  /** Where its work tree is now. */
  root: string;
  /** Its own work tree is gone, and `root` is only where the user asked for it. */
  orphaned?: boolean;
}

/** `folder` and those above it, as far as the top of its work tree. Any of them may have had a .git once. */
async function possibleRoots(folder: string): Promise<string[]> {
  if (!existsSync(folder)) return [];
  const top = await findWorkTree(folder);
  const roots = new Set<string>();
  for (let at = realpathSync(folder); at !== top && !roots.has(at); at = dirname(at)) roots.add(at);
  return top ? [...roots, top] : [...roots];
}

/** Those taken at this path, and those taken of this very folder under an earlier name. Oldest first. */
export async function locateAll(folder: string): Promise<Located[]> {
  const roots = await possibleRoots(folder);
  const rootsById = new Map(roots.map((root) => [folderIdOf(root), root]));
  const repositories = [
    // Asked for by name, so that a damaged list is an error and does not pass for an empty one.
    ...roots.map((root) => new CheckpointRepository(root)),
    ...allRepositories().filter(({ root }) => !roots.includes(root)),
  ];
  const located = repositories.flatMap((repository) =>
    repository.checkpoints().flatMap((checkpoint) => {
      const renamed = checkpoint.folderId && rootsById.get(checkpoint.folderId);
      const root = renamed || roots.find((each) => each === repository.root);
      return root ? [{ checkpoint, repository, root }] : [];
    }),
  );
  return located.sort((a, b) => a.checkpoint.at - b.checkpoint.at);
}

/** `id` may be "latest". That passes over undo checkpoints, or a second restore would take back the first. */
export async function locate(id: string, folder: string): Promise<Located> {
  const isWanted = (checkpoint: Checkpoint) => (id === "latest" ? checkpoint.kind !== "undo" : checkpoint.id === id);
  const found = (await locateAll(folder)).findLast(({ checkpoint }) => isWanted(checkpoint));
  if (found) return found;
  if (id === "latest") throw new Error("there is no automatic or manual checkpoint of this work tree");

  for (const repository of allRepositories()) {
    const checkpoint = repository.checkpoints().find(isWanted);
    if (!checkpoint) continue;
    const owner = `checkpoint ${id} is of the work tree ${oneLine(repository.root, 200)}`;
    if (existsSync(repository.root)) throw new Error(`${owner}; run this there`);
    const root = await findWorkTree(folder);
    if (!root) throw new Error(`${owner}, which is gone; make that folder again, and run this there`);
    return { checkpoint, repository, root, orphaned: true };
  }

  const session = readSession(chooseSessionId(undefined, folder) ?? "");
  const marks = session ? [session.main, ...session.subagents].flatMap(({ checkpoints }) => checkpoints) : [];
  const reason = marks.find((mark) => mark.id === id)?.withoutFiles;
  if (reason) throw new Error(`checkpoint ${id} marks only the trajectory, and holds no files (${reason})`);
  throw new Error(`there is no checkpoint "${oneLine(id, 40)}"; \`attractor checkpoints\` lists this work tree's`);
}

/** Those of vanished work trees with the same history: this project before it moved to another disk, or a clone of it. */
export async function locateOrphans(folder: string): Promise<Located[]> {
  const root = await findWorkTree(folder);
  if (!root) return [];
  const orphans: Located[] = [];
  for (const repository of allRepositories().filter((each) => !existsSync(each.root))) {
    const checkpoints = repository.checkpoints();
    if (!(await hasCommit(root, checkpoints.at(-1)?.head ?? null))) continue;
    orphans.push(...checkpoints.map((checkpoint) => ({ checkpoint, repository, root, orphaned: true })));
  }
  return orphans;
}
