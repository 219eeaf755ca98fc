// Takes a checkpoint: saves the work tree if it can, and marks the trajectory either way.
import { realFolder } from "../files/folders";
import { storeDir } from "../files/paths";
import type { TrajectoryStore } from "../monitor/store";
import type { CheckpointMark } from "../monitor/trajectory";
import { safeLine } from "../redaction/safe-line";
import { code, messageOf } from "../text/text";
import { byteLimit, makeRoom } from "./expire";
import { asText, theirGit } from "./git";
import { type Listing, listFiles, statOf } from "./listing";
import { type Checkpoint, CheckpointRepository, inBlocks } from "./repository";
import { newId, Snapshot } from "./snapshot";
import { findWorkTree, headOf, isIgnored, takesInHome } from "./work-tree";

export interface Taken {
  id: string;
  /** How many steps the trajectory had. */
  step: number;
  /** Null if only the trajectory was marked. */
  workTree: string | null;
  files: number;
  /** Why only the trajectory was marked. */
  withoutFiles: string | null;
}

export interface TakeOptions {
  /** The first of these that is in a work tree is saved. */
  folders: string[];
  budget?: { megabytes: number; seconds: number };
  /** For an automatic checkpoint: the step at which the tests passed, and when. */
  green?: { step: number; at: number };
}

const BUDGET = { megabytes: 500, seconds: 60 };
const MARKS = { withFiles: 20, withoutFiles: 5 };

/** Undefined if a file has changed since `green`. */
export async function takeCheckpoint(store: TrajectoryStore, options: TakeOptions): Promise<Taken | undefined> {
  const { sessionId, agentId, total } = store.read();
  const step = options.green?.step ?? total;
  const saved = await save(options, { sessionId, agentId, step }).catch((error) => safeLine(messageOf(error), 300));
  if (saved === undefined) return undefined;
  if (typeof saved === "string") return markOnly(store, saved, step);
  const { repository, checkpoint } = saved;
  const { id, at, files } = checkpoint;
  await addMark(store, { id, step, at });
  await makeRoom(repository, checkpoint);
  if (!repository.checkpoints().some((each) => each.id === id)) {
    return markOnly(store, "there is no room for it under checkpointLimitBytes in config.json", step);
  }
  return { id, step, workTree: repository.root, files, withoutFiles: null };
}

export async function markOnly(
  store: TrajectoryStore,
  withoutFiles: string,
  step = store.read().total,
): Promise<Taken> {
  const id = newId();
  await addMark(store, { id, step, at: Date.now(), withoutFiles });
  return { id, step, workTree: null, files: 0, withoutFiles };
}

function addMark(store: TrajectoryStore, mark: CheckpointMark): Promise<void> {
  return store.update((trajectory) => {
    const marks = [...trajectory.checkpoints, mark].sort((a, b) => a.step - b.step);
    const kept = [
      ...marks.filter(({ withoutFiles }) => !withoutFiles).slice(-MARKS.withFiles),
      ...marks.filter(({ withoutFiles }) => withoutFiles).slice(-MARKS.withoutFiles),
    ];
    trajectory.checkpoints = marks.filter((each) => kept.includes(each));
    trajectory.updatedAt ||= mark.at;
  });
}

async function save({ folders, budget = BUDGET, green }: TakeOptions, position: Checkpoint["position"]) {
  const root = await firstWorkTree(folders);
  const repository = new CheckpointRepository(root);
  const checkpoint = await repository.locked(async () => {
    const signal = AbortSignal.timeout(budget.seconds * 1000);
    try {
      const [listing, head] = await Promise.all([listFiles(root, theirGit(root, { signal })), headOf(root)]);
      checkSize(listing, budget.megabytes);
      if (green && changedBefore(listing, green.at)) return undefined;
      const snapshot = new Snapshot(repository, listing, signal);
      let kept: Checkpoint | undefined;
      try {
        await snapshot.copy();
        if (green && changedSince(listing, green.at)) return undefined;
        kept = await snapshot.keep({ kind: green ? "automatic" : "manual", head, position });
        return kept;
      } finally {
        if (!kept) await repository.prune();
      }
    } catch (error) {
      throw signal.aborted ? new Error(`saving the files took over ${budget.seconds} s`) : error;
    }
  });
  return checkpoint && { repository, checkpoint };
}

async function firstWorkTree(folders: string[]): Promise<string> {
  let reason = "not in a git repository";
  for (const folder of folders) {
    const root = await findWorkTree(folder);
    if (!root) continue;
    // The last folder is the project. The agent can move to any of the others.
    if (takesInHome(root, folders.slice(-1))) {
      reason = "the git repository here takes in a home folder; `git init` gives the project one of its own";
    } else if (realFolder(root) === realFolder(storeDir())) reason = "this folder is AttractorFlow's own store";
    else if (root !== folder && (await isIgnored(folder))) reason = "git ignores this folder";
    else return root;
  }
  throw new Error(reason);
}

function checkSize({ files }: Listing, megabytes: number): void {
  let [total, onDisk] = [0, 0];
  let largest = { path: "", size: -1 };
  for (const [path, { size }] of files) {
    total += size;
    onDisk += inBlocks(size);
    if (size > largest.size) largest = { path, size };
  }
  const refuse = (bytes: number, limit: string) => {
    const name = code(asText(largest.path));
    throw new Error(`the files come to ${Math.ceil(bytes / 1e6)} MB, over ${limit}; the largest is ${name}`);
  };
  if (total > megabytes * 1e6) refuse(total, `the limit of ${megabytes} MB`);
  // It would push out every other checkpoint, and still not fit.
  if (onDisk > byteLimit()) refuse(onDisk, "checkpointLimitBytes in config.json");
}

/** Spares the copying of a snapshot that is already out of date. A deletion shows in its folder's date. */
const changedBefore = ({ files, folders }: Listing, at: number): boolean =>
  [...files.values(), ...folders.values()].some(({ ctimeMs }) => Math.floor(ctimeMs) > at);

/** Looks again once the files have been read, so that it covers that time too. */
const changedSince = ({ root, files, folders }: Listing, at: number): boolean =>
  [...files.keys(), ...folders.keys()].some((path) => Math.floor(statOf(root, path)?.ctimeMs ?? at + 1) > at);
