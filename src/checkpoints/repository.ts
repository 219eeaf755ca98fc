// One work tree's place in the store: a git directory of our own, and the list of the checkpoints in it.
import { existsSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { listDir, PRIVATE_FILE, removeIfEmpty } from "../files/files";
import { fileName, storeDir } from "../files/paths";
import { readStored, updateStored } from "../files/stored-file";
import { ownGit } from "./git";
import { withLock } from "./lock";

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
  /** Recognises the work tree after it has been renamed. */
  folderId: z.optional(z.string()),
});

export type Checkpoint = z.infer<typeof checkpointSchema>;

const listSchema = z.object({
  root: z.string(),
  /** The space that the repository took when it was last measured, which means visiting every file. */
  measuredBytes: z.optional(z.number()),
  /** At least as much as it has grown since. */
  addedBytes: z.optional(z.number()),
  checkpoints: z.array(checkpointSchema),
});
type List = z.infer<typeof listSchema>;

export const CHECKPOINTS_FORMAT = { version: 1, durable: true, schema: listSchema };

/** This file outranks the project's own .gitattributes, so no file is converted on its way in or out. */
export const ATTRIBUTES = { path: "git/info/attributes", text: "* -text -eol -filter -ident -working-tree-encoding\n" };
export const LIST_FILE = "checkpoints.json";
const LOCK_FILE = "holder.json";

/** Drafts and locks that a killed process left, and 0.1.0's index, whose files were never searched for keys. */
const LEFTOVER = /^(?:draft-|restore-index|index$)|\.lock$/;
const BLOCK_BYTES = 4096;

export const checkpointsDir = (): string => join(storeDir(), "checkpoints");
export const refOf = (id: string): string => `refs/checkpoints/${id}`;

/** The space that a file of this size takes on a usual disk. */
export const inBlocks = (size: number): number => Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES;

/** What stays the same when a folder is renamed. An inode's number alone is soon given to another folder. */
export function folderIdOf(folder: string): string | undefined {
  const stats = statSync(folder, { bigint: true, throwIfNoEntry: false });
  return stats?.birthtimeNs ? `${stats.ino}-${stats.birthtimeNs}` : undefined;
}

export class CheckpointRepository {
  /** Where the work tree was when the repository was made. */
  readonly root: string;
  readonly folder: string;
  readonly gitDir: string;
  /** Describes the files of the latest checkpoint, so that the next reads only those that have changed. */
  readonly index: string;

  constructor(root: string) {
    this.root = root;
    this.folder = join(checkpointsDir(), fileName(root));
    this.gitDir = join(this.folder, "git");
    this.index = join(this.gitDir, "latest-index");
  }

  /** Oldest first. */
  checkpoints(): Checkpoint[] {
    return this.read()?.checkpoints ?? [];
  }

  /** An upper bound. */
  bytes(): number {
    const list = this.read();
    return (list?.measuredBytes ?? this.measure()) + (list?.addedBytes ?? 0);
  }

  /** Whether `bytes` is exact. */
  isMeasured(): boolean {
    return this.read()?.addedBytes === 0;
  }

  /** Called before the writing, so that the count holds even if the process is killed. */
  reserve(bytes: number): Promise<void> {
    const measuredBytes = this.read()?.measuredBytes ?? this.measure();
    return this.update(({ addedBytes = 0 }) => ({ measuredBytes, addedBytes: addedBytes + bytes }));
  }

  /** Runs git without a work tree. */
  git(args: string[], input?: string): Promise<string> {
    return ownGit(this.gitDir, { index: this.index })(args, input);
  }

  async update(change: (list: List) => Partial<List>): Promise<void> {
    await updateStored(join(this.folder, LIST_FILE), CHECKPOINTS_FORMAT, (stored) => {
      const list = stored ?? { root: this.root, checkpoints: [] };
      return { ...list, ...change(list) };
    });
  }

  /** One process at a time works on a repository. It is made if need be, and goes again if it is left empty. */
  async locked<R>(work: () => Promise<R>): Promise<R> {
    const prepared = async () => {
      await this.prepare();
      try {
        return await work();
      } finally {
        if (this.checkpoints().length === 0) this.removeFiles();
        else this.removeLeftovers();
      }
    };
    return withLock(join(this.folder, LOCK_FILE), prepared).finally(() => removeIfEmpty(this.folder));
  }

  /** Frees the contents that no checkpoint holds. It needs the lock. */
  async prune(): Promise<void> {
    if (this.checkpoints().length === 0) return;
    await this.git(["prune", "--expire=now"]);
    const measuredBytes = this.measure();
    await this.update(() => ({ measuredBytes, addedBytes: 0 }));
  }

  private read(): List | undefined {
    return readStored(join(this.folder, LIST_FILE), CHECKPOINTS_FORMAT);
  }

  private measure(path = this.folder): number {
    const stats = statSync(path, { throwIfNoEntry: false });
    const inside = stats?.isDirectory() ? listDir(path) : [];
    return inside.reduce((sum, name) => sum + this.measure(`${path}/${name}`), inBlocks(stats?.size ?? 0));
  }

  private async prepare(): Promise<void> {
    // Release 0.1.0 recorded no folder ids.
    const folderId = folderIdOf(this.root);
    await this.update(({ checkpoints }) => ({ checkpoints: checkpoints.map((each) => ({ folderId, ...each })) }));
    this.removeLeftovers();
    const attributes = join(this.folder, ATTRIBUTES.path);
    if (existsSync(attributes)) return;
    mkdirSync(join(this.gitDir, "info"), { recursive: true, mode: 0o700 });
    await this.git(["init", "--quiet", "--bare", "--template=", "--shared=0600"]);
    writeFileSync(attributes, ATTRIBUTES.text, { mode: PRIVATE_FILE });
  }

  private removeLeftovers(): void {
    for (const name of listDir(this.gitDir)) if (LEFTOVER.test(name)) rmSync(join(this.gitDir, name), { force: true });
  }

  /** The list goes last, since it is what shows that the rest is ours. */
  private removeFiles(): void {
    rmSync(this.gitDir, { recursive: true, force: true });
    rmSync(join(this.folder, LIST_FILE), { force: true });
  }
}

export const checkpointsOf = (root: string): Checkpoint[] => new CheckpointRepository(root).checkpoints();

export const updateCheckpoints = (root: string, change: (checkpoints: Checkpoint[]) => Checkpoint[]): Promise<void> =>
  new CheckpointRepository(root).update(({ checkpoints }) => ({ checkpoints: change(checkpoints) }));
