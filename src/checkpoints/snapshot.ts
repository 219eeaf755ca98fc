// Copies a work tree's files into its shelf. Everything here runs inside `withShelf`.
import { randomInt } from "node:crypto";
import { statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { asBytes, asText, type Bytes, joinPaths, ownGit, splitPaths } from "./git";
import { type Checkpoint, checkpointsOf, gitDirOf, refOf, updateCheckpoints } from "./repository";
import { headOf, type Listing } from "./work-tree";

/** Kept in a checkpoint's commit message, because the lists can be long. */
const notesSchema = z.object({
  /** What was there but not saved. Its absence from the checkpoint is no reason to delete it. */
  unsaved: z.array(z.string()),
  /** For an undo: the paths that the restore touched, which may since have become ignored. */
  touched: z.array(z.string()),
});

export type Notes = z.infer<typeof notesSchema>;

/** No vowels, so no words, and nothing that looks like something else. */
const ID_CHARACTERS = "23456789bcdfghjkmnpqrstvwxz";
const ID_LENGTH = 6;
/** Git may compare times in whole seconds. */
const CLOCK_GRAIN_MS = 1100;

export const newId = (): string =>
  Array.from({ length: ID_LENGTH }, () => ID_CHARACTERS[randomInt(ID_CHARACTERS.length)]).join("");

/** Resolves to the id of the tree. Only the files that have changed since the last time are read. */
export async function writeTree(root: string, { files }: Listing, signal?: AbortSignal): Promise<string> {
  const git = ownGit(gitDirOf(root), { root, signal });
  const index = join(gitDirOf(root), "index");
  const lastRead = statSync(index, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const startedAt = new Date();
  // Git would miss a file that was rewritten within the second, to the same size and with its old date.
  const isDoubtful = (path: Bytes) => (files.get(path)?.ctimeMs ?? lastRead) > lastRead - CLOCK_GRAIN_MS;
  const doubtful = splitPaths(await git(["ls-files", "-z"])).filter(isDoubtful);
  if (doubtful.length > 0) await git(["update-index", "--force-remove", "-z", "--stdin"], joinPaths(doubtful));
  await git(["update-index", "--add", "--remove", "-z", "--stdin"], joinPaths([...files.keys()]));
  const tree = await git(["write-tree"]);
  utimesSync(index, startedAt, startedAt);
  return tree.trim();
}

export async function keepTree(
  root: string,
  tree: string,
  notes: Notes,
  about: Pick<Checkpoint, "kind" | "files" | "position">,
): Promise<Checkpoint> {
  const git = ownGit(gitDirOf(root), {});
  const message = asBytes(JSON.stringify(notes));
  const [commit, head] = await Promise.all([git(["commit-tree", tree], message), headOf(root)]);
  const taken = checkpointsOf(root).map(({ id }) => id);
  const checkpoint = { id: newId(), at: Date.now(), head, ...about };
  while (taken.includes(checkpoint.id)) checkpoint.id = newId();
  await git(["update-ref", refOf(checkpoint.id), commit.trim()]);
  await updateCheckpoints(root, (checkpoints) => [...checkpoints, checkpoint]);
  return checkpoint;
}

export async function readNotes(root: string, id: string): Promise<Notes> {
  const commit = await ownGit(gitDirOf(root), {})(["cat-file", "commit", refOf(id)]);
  return notesSchema.parse(JSON.parse(asText(commit.slice(commit.indexOf("\n\n")))));
}
