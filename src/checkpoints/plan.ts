// What going back to a checkpoint would change, and what stands in its way. It needs the repository's lock.
import { readdirSync } from "node:fs";
import { ancestorsOf, type Bytes, onDisk, splitPaths, theirGit } from "./git";
import { coverer, isRepository, type Listing, listFiles, statOf } from "./listing";
import type { Located } from "./locate";
import { type Notes, readNotes } from "./notes";
import { modeLookup, modeOf, noWiderThan } from "./permissions";
import type { Change, LeftAlone } from "./preview";
import { refOf } from "./repository";
import type { Snapshot } from "./snapshot";
import { unrestorableChanges } from "./unrestorable";
import { maybeSparse, takesInHome } from "./work-tree";

export interface Target extends Located {
  /** Whether `root` is still the top of a git work tree. */
  inGit: boolean;
}

/** The present files, as far as a restore may touch them. */
export interface Survey {
  notes: Notes;
  listing: Listing;
  /** What git lists now, and the checkpoint could not have held. */
  spared: LeftAlone[];
}

/** Its paths are bytes. */
export interface Plan extends Survey {
  changes: Change[];
  leftAlone: LeftAlone[];
  /** The permissions that a file is to get, if the checkpoint recorded them. */
  modeFor(path: Bytes): number | undefined;
}

const ACTIONS: Record<string, Change["action"]> = { D: "create", A: "delete" };

export async function survey(target: Target): Promise<Survey> {
  const { repository, checkpoint, root, inGit } = target;
  const notes = await readNotes(repository, checkpoint.id);
  let saved: Promise<Bytes[]> | undefined;
  const savedPaths = () => {
    saved ??= repository.git(["ls-tree", "-r", "-z", "--name-only", refOf(checkpoint.id)]).then(splitPaths);
    return saved;
  };

  // With .git gone or its index damaged, the checkpoint's own paths stand in for the tracked ones.
  const listWithoutGit = async () =>
    listFiles(root, theirGit(root, { gitDir: repository.gitDir }), [...notes.touched, ...(await savedPaths())]);
  let listing: Listing;
  // Release 0.1.0 took checkpoints of home folders. Going back to one must not copy or delete anything more there.
  if (takesInHome(root, [root])) listing = await listFiles(root, async () => "", await savedPaths());
  else if (inGit) listing = await listFiles(root, theirGit(root), notes.touched).catch(listWithoutGit);
  else listing = await listWithoutGit();

  const sparse = notes.sparse ?? (inGit ? await maybeSparse(root, checkpoint.head) : []);
  const reasons = new Map<Bytes, string>([
    ...notes.unsaved.map((path) => [path, "it was ignored or left out at the checkpoint"] as const),
    ...sparse.map((path) => [path, "it was outside the sparse checkout at the checkpoint"] as const),
    ...(notes.withheld ?? []).map(([path, why]) => [path, `it was not saved: ${why}`] as const),
  ]);
  return { notes, listing, spared: await spare(listing, reasons, notes.touched, savedPaths) };
}

/** Takes out of the listing what the checkpoint left out, since being absent from it is then no reason to delete a file. */
async function spare(
  listing: Listing,
  reasons: Map<Bytes, string>,
  touched: Bytes[],
  savedPaths: () => Promise<Bytes[]>,
): Promise<LeftAlone[]> {
  const leftOutWith = coverer([...reasons.keys()]);
  const candidates = [...listing.files.keys()].filter(leftOutWith);
  if (candidates.length === 0) return [];
  const exempt = new Set([...touched, ...(await savedPaths())]);
  const spared = new Set<Bytes>();
  for (const path of candidates.filter((path) => !exempt.has(path))) {
    listing.files.delete(path);
    spared.add(leftOutWith(path) ?? path);
  }
  listing.unsaved = [...listing.unsaved, ...spared];
  return [...spared].map((path) => ({ path, reason: reasons.get(path) ?? "" }));
}

/** `snapshot` has read the survey's files. */
export async function planRestore({ checkpoint }: Target, present: Survey, snapshot: Snapshot): Promise<Plan> {
  const { notes, listing, spared } = present;
  const recordedMode = modeLookup(notes.fileModes);
  function modeFor(path: Bytes): number | undefined {
    const [mode, stats] = [recordedMode(path), listing.files.get(path)];
    if (mode === undefined || checkpoint.kind === "undo" || !stats?.regular) return mode;
    return noWiderThan(modeOf(stats), mode);
  }

  const actions = new Map<Bytes, Change["action"]>();
  for (const [path, status] of await snapshot.differencesFrom(checkpoint.id)) {
    actions.set(path, ACTIONS[status] ?? "overwrite");
  }
  for (const [path, stats] of listing.files) {
    const hasOtherMode = stats.regular && (modeFor(path) ?? modeOf(stats)) !== modeOf(stats);
    if (hasOtherMode && !actions.has(path)) actions.set(path, "overwrite");
  }

  const obstacleTo = obstacles(listing, new Set([...actions.keys()].filter((path) => actions.get(path) === "delete")));
  const unrestorable = unrestorableChanges(listing, notes, notes.at ?? checkpoint.at);
  const reasons = new Map([...unrestorable, ...spared].map(({ path, reason }) => [path, reason]));
  const changes: Change[] = [];
  for (const [path, action] of actions) {
    const obstacle = action === "create" && obstacleTo(path);
    if (obstacle) reasons.set(path, obstacle);
    else changes.push({ path, action });
  }
  const leftAlone = [...reasons].map(([path, reason]) => ({ path, reason }));
  return { ...present, changes, leftAlone: leftAlone.sort((a, b) => (a.path < b.path ? -1 : 1)), modeFor };
}

/** A file can be created only where all that is in its way has been saved, and is to be deleted. */
function obstacles({ root, files, withheld, sparse }: Listing, deleted: Set<Bytes>) {
  const lowerCased = new Map([...deleted].map((path) => [path.toLowerCase(), files.get(path)?.ino]));
  // Where case is ignored, a file that is to be deleted can be found under another name.
  const isDeleted = (path: Bytes) =>
    deleted.has(path) || lowerCased.get(path.toLowerCase()) === (statOf(root, path)?.ino ?? -1);

  const willBeEmpty = (folder: Bytes): boolean =>
    readdirSync(onDisk(root, folder), "latin1").every((name) => {
      const path = `${folder}/${name}`;
      return statOf(root, path)?.isDirectory() ? name !== ".git" && willBeEmpty(path) : isDeleted(path);
    });

  const isSparse = coverer(sparse);
  return (path: Bytes): string | undefined => {
    if (withheld.has(path)) return `${withheld.get(path)} now, so an undo could not bring it back`;
    if (isSparse(path)) return "it is now outside the sparse checkout";
    for (const folder of ancestorsOf(path)) {
      const stats = statOf(root, folder);
      if (!stats || isDeleted(folder)) return undefined;
      if (!stats.isDirectory()) return "an unsaved file or link stands where its folder was";
      if (isRepository(root, folder)) return "it is now in a nested repository";
    }
    const stats = statOf(root, path);
    if (!stats || isDeleted(path)) return undefined;
    if (!stats.isDirectory()) return "it is now ignored";
    return willBeEmpty(path) ? undefined : "a folder with unsaved files stands in its place";
  };
}
