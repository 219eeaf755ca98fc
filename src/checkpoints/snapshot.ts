// Copies a work tree's files into its checkpoint repository. Everything here needs that repository's lock.
import { randomInt, randomUUID } from "node:crypto";
import { copyFileSync, renameSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { type Bytes, type Git, joinPaths, ownGit, splitPaths } from "./git";
import { withholdKeys } from "./key-search";
import type { Listing } from "./listing";
import { notesText } from "./notes";
import { type Checkpoint, type CheckpointRepository, folderIdOf, inBlocks, refOf } from "./repository";

/** No vowels, so no words, and nothing that looks like something else. */
const ID_CHARACTERS = "23456789bcdfghjkmnpqrstvwxz";
const ID_LENGTH = 6;
/** Git may compare times in whole seconds. */
const CLOCK_GRAIN_MS = 1100;
/** Generous allowances for what git stores besides the contents: index entries, trees, folders and the commit. */
const OVERHEAD_BYTES = { file: 600, folder: 4096, copy: 4096, checkpoint: 2 ** 20 + 2 ** 16 };

export const newId = (): string =>
  Array.from({ length: ID_LENGTH }, () => ID_CHARACTERS[randomInt(ID_CHARACTERS.length)]).join("");

/** The listed files in an index of their own, so that nothing refers to them unless they are kept. */
export class Snapshot {
  readonly listing: Listing;
  private readonly repository: CheckpointRepository;
  private readonly index: string;
  private readonly git: Git;

  constructor(repository: CheckpointRepository, listing: Listing, signal?: AbortSignal) {
    this.repository = repository;
    this.listing = listing;
    this.index = join(repository.gitDir, `draft-${randomUUID()}`);
    this.git = ownGit(repository.gitDir, { root: listing.root, index: this.index, signal });
  }

  /** Reads the files for a comparison, and stores nothing. */
  async hash(): Promise<void> {
    await this.add(await this.changedFiles(), "--info-only");
  }

  /** Stores the files. If they are not kept, the caller prunes the repository. */
  async copy(): Promise<void> {
    const changed = await this.changedFiles();
    const { files, folders } = this.listing;
    let bytes = OVERHEAD_BYTES.checkpoint + files.size * OVERHEAD_BYTES.file + folders.size * OVERHEAD_BYTES.folder;
    // What cannot be compressed grows a little.
    for (const path of changed) bytes += inBlocks((files.get(path)?.size ?? 0) * 1.001) + OVERHEAD_BYTES.copy;
    await this.repository.reserve(bytes);
    await this.add(changed);
  }

  /** Git's letter for each path that differs, from the checkpoint's side: D for one that only the checkpoint has. */
  async differencesFrom(id: string): Promise<[path: Bytes, status: string][]> {
    const fields = splitPaths(await this.git(["diff-index", "--cached", "-z", "--name-status", refOf(id)]));
    return fields.flatMap((path, i) => (i % 2 === 1 ? [[path, fields[i - 1] ?? ""]] : []));
  }

  /** Makes a checkpoint of what was copied. */
  async keep(about: Pick<Checkpoint, "kind" | "head" | "position">, touched: Bytes[] = []): Promise<Checkpoint> {
    const { repository, listing } = this;
    const tree = await this.git(["write-tree"]);
    const commit = await repository.git(["commit-tree", tree.trim()], notesText(listing, touched));
    const taken = repository.checkpoints().map(({ id }) => id);
    const folderId = folderIdOf(listing.root);
    const checkpoint = { id: newId(), at: Date.now(), files: listing.files.size, folderId, ...about };
    while (taken.includes(checkpoint.id)) checkpoint.id = newId();
    await repository.git(["update-ref", refOf(checkpoint.id), commit.trim()]);
    await repository.update(({ checkpoints }) => ({ checkpoints: [...checkpoints, checkpoint] }));
    utimesSync(this.index, new Date(listing.at), new Date(listing.at));
    renameSync(this.index, repository.index);
    return checkpoint;
  }

  /** Starts from the latest checkpoint's index, and leaves in it only the files that are still the same. */
  private async changedFiles(): Promise<Bytes[]> {
    const { files } = this.listing;
    const unchanged = new Set<Bytes>();
    const lastRead = statSync(this.repository.index, { throwIfNoEntry: false })?.mtimeMs;
    if (lastRead !== undefined) {
      copyFileSync(this.repository.index, this.index);
      const list = (...args: string[]) => this.git([...args, "-z"]).then(splitPaths);
      const [indexed, differing] = await Promise.all([list("ls-files"), list("diff-files", "--name-only")]);
      // Git would miss a file that was rewritten within the second, to the same size and with its old date.
      for (const path of indexed) {
        if ((files.get(path)?.ctimeMs ?? lastRead) <= lastRead - CLOCK_GRAIN_MS) unchanged.add(path);
      }
      for (const path of differing) unchanged.delete(path);
      const outdated = indexed.filter((path) => !unchanged.has(path));
      if (outdated.length > 0) await this.git(["update-index", "--force-remove", "-z", "--stdin"], joinPaths(outdated));
    }
    const changed = [...files.keys()].filter((path) => !unchanged.has(path));
    withholdKeys(this.listing, changed);
    // In the index's own order, in which git adds them fastest.
    return changed.filter((path) => files.has(path)).sort();
  }

  private async add(paths: Bytes[], ...flags: string[]): Promise<void> {
    if (paths.length === 0) return;
    await this.git(["update-index", "--add", "--remove", ...flags, "-z", "--stdin"], joinPaths(paths));
  }
}
