// One work tree's place in the store: a git directory of our own, and the list of the checkpoints in it.
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { lock } from "proper-lockfile";
import * as z from "zod/mini";
import { errorCode, listDir, makePrivateDir, PRIVATE_FILE } from "../files/files";
import { fileName, storeDir } from "../files/paths";
import { readStored, updateStored } from "../files/stored-file";
import { ownGit } from "./git";

const checkpointSchema = z.object({
  id: z.string(),
  /** `undo` is the state that a restore replaced. */
  kind: z.enum(["automatic", "manual", "undo"]),
  at: z.number(),
  /** The user's HEAD at the time. */
  head: z.nullable(z.string()),
  files: z.number(),
  /** The trajectory that has its mark. */
  position: z.optional(z.object({ sessionId: z.string(), agentId: z.nullable(z.string()), step: z.number() })),
});

export type Checkpoint = z.infer<typeof checkpointSchema>;

export const CHECKPOINTS_FORMAT = {
  version: 1,
  durable: true,
  schema: z.object({ root: z.string(), checkpoints: z.array(checkpointSchema) }),
};

export const SHELF_FORMAT = CHECKPOINTS_FORMAT;

// This file outranks the project's own .gitattributes, so no file is converted on its way in or out.
export const AS_THEY_ARE = "* -text -eol -filter -ident -working-tree-encoding\n";
const PATIENCE = { retries: 900, factor: 1, minTimeout: 100 };

const shelvesDir = (): string => join(storeDir(), "checkpoints");
export const shelfOf = (root: string): string => join(shelvesDir(), fileName(root));
export const gitDirOf = (root: string): string => join(shelfOf(root), "git");
export const refOf = (id: string): string => `refs/checkpoints/${id}`;

const listPath = (shelf: string) => join(shelf, "checkpoints.json");

/** Oldest first. */
export const checkpointsOf = (root: string): Checkpoint[] =>
  readStored(listPath(shelfOf(root)), CHECKPOINTS_FORMAT)?.checkpoints ?? [];

export async function updateCheckpoints(root: string, change: (checkpoints: Checkpoint[]) => Checkpoint[]) {
  await updateStored(listPath(shelfOf(root)), CHECKPOINTS_FORMAT, (stored) => ({
    root,
    checkpoints: change(stored?.checkpoints ?? []),
  }));
}

/** Every work tree that has a shelf. One whose list cannot be read is passed to `report`. */
export function shelvedRoots(report: (error: unknown) => void): string[] {
  return listDir(shelvesDir()).flatMap((name) => {
    try {
      return readStored(listPath(join(shelvesDir(), name)), CHECKPOINTS_FORMAT)?.root ?? [];
    } catch (error) {
      report(error);
      return [];
    }
  });
}

/** One process at a time works on a shelf. It is made if need be. */
export async function withShelf<R>(root: string, work: () => Promise<R>): Promise<R> {
  makePrivateDir(shelvesDir());
  const options = { realpath: false, retries: PATIENCE, onCompromised: () => {} };
  const release = await lock(shelfOf(root), options).catch((error) => {
    throw errorCode(error) === "ELOCKED" ? new Error(`another checkpoint of ${root} is still being saved`) : error;
  });
  try {
    await prepare(root);
    return await work();
  } finally {
    await release().catch(() => {});
  }
}

async function prepare(root: string): Promise<void> {
  const gitDir = gitDirOf(root);
  const attributes = join(gitDir, "info", "attributes");
  await updateCheckpoints(root, (checkpoints) => checkpoints);
  // Left by a git that was killed.
  rmSync(join(gitDir, "index.lock"), { force: true });
  if (existsSync(attributes)) return;
  mkdirSync(join(gitDir, "info"), { recursive: true, mode: 0o700 });
  await ownGit(gitDir, {})(["init", "--quiet", "--bare", "--template=", "--shared=0600"]);
  writeFileSync(attributes, AS_THEY_ARE, { mode: PRIVATE_FILE });
}
