// Removes checkpoints, with their marks and the file contents that only they held.
import { rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { logError } from "../files/log";
import { trajectoryPath } from "../files/paths";
import { trajectoryFile } from "../sessions/trajectory-file";
import { DAY_MS } from "../text/time";
import { ownGit } from "./git";
import {
  type Checkpoint,
  checkpointsOf,
  gitDirOf,
  refOf,
  shelfOf,
  shelvedRoots,
  updateCheckpoints,
  withShelf,
} from "./repository";

/** Of each kind, so that a day of green tests cannot push out a checkpoint that was asked for. */
const KEPT = 50;

export async function deleteCheckpoints(root: string, chosen: (checkpoint: Checkpoint) => boolean): Promise<void> {
  await withShelf(root, async () => {
    const gone = await unlist(root, chosen);
    if (checkpointsOf(root).length === 0) return rmSync(shelfOf(root), { recursive: true, force: true });
    // The index would keep the files of the latest snapshot.
    if (gone > 0) rmSync(join(gitDirOf(root), "index"), { force: true });
    await prune(root);
  });
}

/** Keeps the latest of each kind. */
export async function trimShelf(root: string): Promise<void> {
  const all = checkpointsOf(root);
  const surplus = all.filter(({ kind }, i) => all.slice(i + 1).filter((later) => later.kind === kind).length >= KEPT);
  if (surplus.length === 0) return;
  await withShelf(root, async () => {
    await unlist(root, ({ id }) => surplus.some((old) => old.id === id));
    await prune(root);
  });
}

/** Also clears what dropped snapshots and declined restores have left. */
export async function expireCheckpoints(retentionDays: number, now = Date.now()): Promise<void> {
  const log = (error: unknown) => logError("checkpoints", error);
  for (const root of shelvedRoots(log)) {
    await deleteCheckpoints(root, ({ at }) => now - at > retentionDays * DAY_MS).catch(log);
  }
}

/** Marks go first: a steer must never offer a checkpoint that is not there. */
async function unlist(root: string, chosen: (checkpoint: Checkpoint) => boolean): Promise<number> {
  const gone = checkpointsOf(root).filter(chosen);
  if (gone.length === 0) return 0;
  for (const checkpoint of gone) await removeMark(checkpoint);
  const ids = gone.map(({ id }) => id);
  await updateCheckpoints(root, (checkpoints) => checkpoints.filter(({ id }) => !ids.includes(id)));
  await ownGit(gitDirOf(root), {})(["update-ref", "--stdin"], ids.map((id) => `delete ${refOf(id)}\n`).join(""));
  return gone.length;
}

const prune = (root: string) => ownGit(gitDirOf(root), {})(["prune", "--expire=now"]);

async function removeMark({ id, position }: Checkpoint): Promise<void> {
  if (!position) return;
  const path = trajectoryPath(position.sessionId, position.agentId);
  const before = statSync(path, { throwIfNoEntry: false });
  if (!before) return;
  await trajectoryFile({ ...position, project: null }).update((trajectory) => {
    trajectory.checkpoints = trajectory.checkpoints.filter((mark) => mark.id !== id);
  });
  // The file's date says which session is a project's latest, and when it expires.
  utimesSync(path, before.atime, before.mtime);
}
