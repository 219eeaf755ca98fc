// Removes checkpoints, with their marks and the file contents that only they held.
import { rmSync, statSync, utimesSync } from "node:fs";
import { logError } from "../files/log";
import { trajectoryPath } from "../files/paths";
import { trajectoryFile } from "../sessions/trajectory-file";
import { tolerantSettings } from "../settings/settings";
import { DAY_MS } from "../text/time";
import { allRepositories } from "./ownership";
import { type Checkpoint, type CheckpointRepository, refOf } from "./repository";

/** Of each kind, so that a day of green tests cannot push out a checkpoint that was asked for. */
const KEPT = 50;

type Choice = (checkpoint: Checkpoint) => boolean;

const log = (error: unknown) => logError("checkpoints", error);

export const byteLimit = (): number => tolerantSettings().checkpointLimitBytes;

/** Also frees what a killed process left, whether or not any is chosen. */
export async function deleteCheckpoints(repository: CheckpointRepository, chosen: Choice): Promise<void> {
  await repository.locked(async () => {
    const all = repository.checkpoints();
    const gone = all.filter(chosen);
    // Marks go first: a steer must never offer a checkpoint that is not there.
    for (const checkpoint of gone) await removeMark(checkpoint);
    // The index would keep the files of the latest one.
    if (gone.at(-1) === all.at(-1)) rmSync(repository.index, { force: true });
    if (gone.length > 0) {
      await repository.update(() => ({ checkpoints: all.filter((each) => !gone.includes(each)) }));
      await repository.git(["update-ref", "--stdin"], gone.map(({ id }) => `delete ${refOf(id)}\n`).join(""));
    }
    await repository.prune();
  });
}

export async function expireCheckpoints(retentionDays: number, now = Date.now()): Promise<void> {
  for (const repository of allRepositories(log)) {
    await deleteCheckpoints(repository, ({ at }) => now - at > retentionDays * DAY_MS).catch(log);
  }
  await enforceByteLimit(() => true).catch(log);
}

/**
 * Brings the store back within its limits once `added` has come. An automatic checkpoint pushes out only its own kind,
 * and at last itself. `restored` has just been gone back to, and stays.
 */
export async function makeRoom(repository: CheckpointRepository, added: Checkpoint, restored?: Checkpoint) {
  if (tolerantSettings().unreadable) return;
  const mayGo: Choice = ({ id, kind }) =>
    added.kind === "automatic" ? kind === "automatic" : id !== added.id && id !== restored?.id;
  try {
    const ofKind = repository.checkpoints().filter(({ kind }) => kind === added.kind);
    const surplus = ofKind.slice(0, -KEPT).filter(mayGo);
    if (surplus.length > 0) await deleteCheckpoints(repository, ({ id }) => surplus.some((old) => old.id === id));
    await enforceByteLimit(mayGo);
  } catch (error) {
    // The checkpoint or restore has succeeded, and must not be reported as a failure.
    log(error);
  }
}

async function enforceByteLimit(mayGo: Choice): Promise<void> {
  const [limit, repositories] = [byteLimit(), allRepositories()];
  const sizes = new Map(repositories.map((repository) => [repository, repository.bytes()]));
  const fits = () => [...sizes.values()].reduce((sum, bytes) => sum + bytes, 0) <= limit;
  async function shrink(repository: CheckpointRepository, chosen: Choice): Promise<void> {
    await deleteCheckpoints(repository, chosen);
    sizes.set(repository, repository.bytes());
  }

  // The sizes are upper bounds, so they are measured before anything is deleted on their account.
  for (const repository of repositories.filter((each) => !each.isMeasured())) {
    if (fits()) return;
    await shrink(repository, () => false);
  }
  for (const { repository, checkpoint } of evictionOrder(repositories)) {
    if (fits()) return;
    if (mayGo(checkpoint)) await shrink(repository, ({ id }) => id === checkpoint.id);
  }
}

/** Automatic ones first, oldest first. The latest undo is not among them, as it may be the only copy of someone's work. */
function evictionOrder(repositories: CheckpointRepository[]) {
  const all = repositories
    .flatMap((repository) => repository.checkpoints().map((checkpoint) => ({ repository, checkpoint })))
    .sort((a, b) => a.checkpoint.at - b.checkpoint.at);
  const latestUndo = all.findLast(({ checkpoint }) => checkpoint.kind === "undo");
  return [
    ...all.filter(({ checkpoint }) => checkpoint.kind === "automatic"),
    ...all.filter((each) => each.checkpoint.kind !== "automatic" && each !== latestUndo),
  ];
}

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
