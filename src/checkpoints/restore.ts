// Lists a work tree's checkpoints, and goes back to one.
import { loadSettings } from "../settings/settings";
import { messageOf, oneLine } from "../text/text";
import { applyPlan } from "./apply";
import { makeRoom } from "./expire";
import { asText } from "./git";
import { locate, locateAll } from "./locate";
import { otherAgents } from "./other-agents";
import { type Plan, planRestore, survey, type Target } from "./plan";
import type { Preview } from "./preview";
import type { Checkpoint } from "./repository";
import { Snapshot } from "./snapshot";
import { findWorkTree, hasCommit, headOf, takesInHome, unfinishedOperation } from "./work-tree";

export interface Restored extends Preview {
  /** The checkpoint of the state that was replaced; null if nothing was changed. */
  undo: string | null;
}

export interface RestoreOptions {
  /** A folder in the work tree. By default, the current one. */
  folder?: string;
  /** Go ahead although HEAD has moved, or another agent is at work there. */
  force?: boolean;
  /** Asked before anything is changed. */
  confirm(preview: Preview): boolean | Promise<boolean>;
  /** Given the id of the undo checkpoint before the first file is changed, in case the process does not get to the end. */
  onStart?(undo: string): void | Promise<void>;
}

/** Those of the work tree that `folder` is in, oldest first. */
export async function listCheckpoints(folder = process.cwd()): Promise<Checkpoint[]> {
  return (await locateAll(folder)).map(({ checkpoint: { folderId, ...checkpoint } }) => checkpoint);
}

/** `id` may be "latest". */
export async function restoreCheckpoint(id: string, options: RestoreOptions): Promise<Restored> {
  const { folder = process.cwd(), force = false, confirm } = options;
  if (!loadSettings().persist) {
    throw new Error("a restore first saves the present files, and ATTRACTORFLOW_DISABLE_PERSISTENCE forbids that");
  }
  const located = await locate(id, folder);
  const target = { ...located, inGit: (await findWorkTree(located.root)) === located.root };
  const { repository, checkpoint, root } = target;

  const shown = await repository.locked(async () => {
    await checkSafety(target, force);
    const present = await survey(target);
    const snapshot = new Snapshot(repository, present.listing);
    await snapshot.hash();
    return planRestore(target, present, snapshot);
  });
  if (shown.changes.length === 0 || !(await confirm(previewOf(target, shown)))) {
    return { ...previewOf(target, shown), undo: null };
  }

  const { plan, undo } = await repository.locked(async () => {
    const saved = await savePresent(target, shown, force);
    await options.onStart?.(saved.undo.id);
    await applyPlan(target, saved.plan).catch((error) => {
      const remedy = `\`attractor restore ${saved.undo.id}\` undoes it`;
      throw new Error(`the restore of ${checkpoint.id} in ${root} stopped part way (${messageOf(error)}); ${remedy}`);
    });
    return saved;
  });
  await makeRoom(repository, undo, checkpoint);
  return { ...previewOf(target, plan), undo: undo.id };
}

function previewOf({ checkpoint, root }: Target, { changes, leftAlone }: Plan): Preview {
  const readable = <T extends { path: string }>(entry: T) => ({ ...entry, path: asText(entry.path) });
  return { id: checkpoint.id, workTree: root, changes: changes.map(readable), leftAlone: leftAlone.map(readable) };
}

/** Plans again, since the user may have taken their time, and keeps the present files as an undo checkpoint. */
async function savePresent(target: Target, shown: Plan, force: boolean) {
  const { repository } = target;
  const head = await checkSafety(target, force);
  const present = await survey(target);
  const snapshot = new Snapshot(repository, present.listing);
  try {
    await snapshot.copy();
    const plan = await planRestore(target, present, snapshot);
    if (JSON.stringify(plan.changes) !== JSON.stringify(shown.changes)) {
      throw new Error("the files changed after the preview, so nothing was restored; run it again");
    }
    const touched = plan.changes.map(({ path }) => path);
    return { plan, undo: await snapshot.keep({ kind: "undo", head }, touched) };
  } catch (error) {
    await repository.prune();
    throw error;
  }
}

/** Throws if the restore must not go ahead, and otherwise resolves to the present HEAD. */
async function checkSafety(target: Target, force: boolean): Promise<string | null> {
  const { repository, checkpoint, root, inGit } = target;
  if (!repository.checkpoints().some(({ id }) => id === checkpoint.id)) {
    throw new Error(`checkpoint ${checkpoint.id} has just been deleted`);
  }
  const [head, operation] = inGit ? await Promise.all([headOf(root), unfinishedOperation(root)]) : [null];
  // Not even by force: the next commit would record the operation as done, with its changes missing.
  if (operation) {
    throw new Error(`${operation.name} is in progress in ${root}; finish it, or run \`${operation.abort}\`, first`);
  }
  const objections = force ? [] : await objectionsTo(target, head);
  if (objections.length > 0) throw new Error(`${objections.join(", and ")}; --force restores all the same`);
  return head;
}

async function objectionsTo(target: Target, now: string | null): Promise<string[]> {
  const { repository, root, inGit, orphaned } = target;
  const { id, head, position } = target.checkpoint;
  const objections: string[] = [];
  if (orphaned && !(await hasCommit(root, head))) {
    objections.push(`checkpoint ${id} is of ${oneLine(repository.root, 200)}, which may have been another project`);
  }
  // With the history gone, there is no committed work that the restore could take back.
  const lostHistory = now === null && !(inGit && (await hasCommit(root, head)));
  if (now !== head && !lostHistory) {
    const short = (commit: string | null) => commit?.slice(0, 7) ?? "no commit";
    objections.push(`HEAD has moved since checkpoint ${id}, from ${short(head)} to ${short(now)}`);
  }
  if (takesInHome(root, [root])) objections.push(`this would change files all over your home folder, ${root}`);
  const others = await otherAgents(root, position?.sessionId);
  if (others.length > 0) {
    objections.push(`another agent is at work in ${root} (session ${oneLine(others.join(", "), 200)})`);
  }
  return objections;
}
