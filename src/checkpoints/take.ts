// Takes a checkpoint: saves the work tree if it can, and marks the trajectory either way.
import type { TrajectoryStore } from "../monitor/store";
import type { CheckpointMark } from "../monitor/trajectory";
import { safeLine } from "../redaction/safe-line";
import { code, messageOf } from "../text/text";
import { trimShelf } from "./expire";
import { asText } from "./git";
import { type Checkpoint, withShelf } from "./repository";
import { keepTree, newId, writeTree } from "./snapshot";
import { findWorkTree, isIgnored, type Listing, listFiles, statOf } from "./work-tree";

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
  const { id, at, files, root } = saved;
  await addMark(store, { id, step, at });
  await trimShelf(root);
  return { id, step, workTree: root, files, withoutFiles: null };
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
  return withShelf(root, async () => {
    const signal = AbortSignal.timeout(budget.seconds * 1000);
    try {
      const listing = await listFiles(root, [], signal);
      checkSize(listing, budget.megabytes);
      const tree = await writeTree(root, listing, signal);
      if (green && changedSince(root, listing, green.at)) return undefined;
      const about = { kind: green ? "automatic" : "manual", files: listing.files.size, position } as const;
      return { root, ...(await keepTree(root, tree, { unsaved: listing.unsaved, touched: [] }, about)) };
    } catch (error) {
      throw signal.aborted ? new Error(`saving the files took over ${budget.seconds} s`) : error;
    }
  });
}

async function firstWorkTree(folders: string[]): Promise<string> {
  let reason = "not in a git repository";
  for (const folder of folders) {
    const root = await findWorkTree(folder);
    if (!root) continue;
    if (root === folder || !(await isIgnored(folder))) return root;
    reason = "git ignores this folder";
  }
  throw new Error(reason);
}

function checkSize({ files }: Listing, limit: number): void {
  const sizes = [...files].map(([path, { size }]) => ({ path, megabytes: size / 1e6 }));
  const total = sizes.reduce((sum, { megabytes }) => sum + megabytes, 0);
  if (total <= limit) return;
  const largest = sizes.reduce((most, file) => (file.megabytes > most.megabytes ? file : most));
  throw new Error(
    `the files come to ${Math.ceil(total)} MB, over the limit of ${limit} MB; the largest is ${code(asText(largest.path))}`,
  );
}

/** Asked once the files have been read, so that it covers that time too. A deletion shows in its folder's date. */
const changedSince = (root: string, { files, folders }: Listing, at: number): boolean =>
  [...files.keys(), ...folders].some((path) => Math.floor(statOf(root, path)?.ctimeMs ?? at + 1) > at);
