// Lists a work tree's checkpoints, and goes back to one.
import { chooseSessionId, readSession } from "../sessions/sessions";
import { loadSettings } from "../settings/settings";
import { messageOf, oneLine } from "../text/text";
import { applyPlan } from "./apply";
import { trimShelf } from "./expire";
import { asText } from "./git";
import { otherAgents } from "./other-agents";
import { type Plan, planRestore } from "./plan";
import type { Preview } from "./preview";
import { type Checkpoint, checkpointsOf, shelvedRoots, withShelf } from "./repository";
import { keepTree } from "./snapshot";
import { findWorkTree, headOf } from "./work-tree";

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
}

/** Those of the work tree that `folder` is in, oldest first. */
export async function listCheckpoints(folder = process.cwd()): Promise<Checkpoint[]> {
  const root = await findWorkTree(folder);
  return root ? checkpointsOf(root) : [];
}

export async function findCheckpoint(id: string, folder: string): Promise<{ root: string; checkpoint: Checkpoint }> {
  const root = await findWorkTree(folder);
  const checkpoint = root && checkpointsOf(root).find((each) => each.id === id);
  if (checkpoint) return { root, checkpoint };
  const elsewhere = shelvedRoots(() => {}).find((other) => checkpointsOf(other).some((each) => each.id === id));
  if (elsewhere) throw new Error(`checkpoint ${id} is of the work tree ${elsewhere}; run this there`);
  const session = readSession(chooseSessionId(undefined, folder) ?? "");
  const marks = session ? [session.main, ...session.subagents].flatMap(({ checkpoints }) => checkpoints) : [];
  const reason = marks.find((mark) => mark.id === id)?.withoutFiles;
  if (reason) throw new Error(`checkpoint ${id} marks only the trajectory, and holds no files (${reason})`);
  throw new Error(`there is no checkpoint "${oneLine(id, 40)}"; \`attractor checkpoints\` lists this work tree's`);
}

export async function restoreCheckpoint(id: string, options: RestoreOptions): Promise<Restored> {
  const { folder = process.cwd(), force = false, confirm } = options;
  if (!loadSettings().persist) {
    throw new Error("a restore first saves the present files, and ATTRACTORFLOW_DISABLE_PERSISTENCE forbids that");
  }
  const { root, checkpoint } = await findCheckpoint(id, folder);
  const plan = async () => {
    if (!force) await refuseIfUnsafe(root, checkpoint);
    return planRestore(root, id);
  };
  const shown = await withShelf(root, plan);
  const readable = <T extends { path: string }>(entry: T) => ({ ...entry, path: asText(entry.path) });
  const preview = {
    id,
    workTree: root,
    changes: shown.changes.map(readable),
    leftAlone: shown.leftAlone.map(readable),
  };
  if (shown.changes.length === 0 || !(await confirm(preview))) return { ...preview, undo: null };

  const undo = await withShelf(root, async () => {
    const current = await plan();
    if (JSON.stringify(current.changes) !== JSON.stringify(shown.changes)) {
      throw new Error("the files changed after the preview, so nothing was restored; run it again");
    }
    return saveAndApply(root, id, current);
  });
  await trimShelf(root);
  return { ...preview, undo };
}

async function saveAndApply(root: string, id: string, plan: Plan): Promise<string> {
  const { tree, changes, listing } = plan;
  const notes = { unsaved: listing.unsaved, touched: changes.map(({ path }) => path) };
  const undo = await keepTree(root, tree, notes, { kind: "undo", files: listing.files.size });
  await applyPlan(root, id, plan).catch((error) => {
    throw new Error(`the restore stopped part way (${messageOf(error)}); \`attractor restore ${undo.id}\` undoes it`);
  });
  return undo.id;
}

async function refuseIfUnsafe(root: string, { id, head, position }: Checkpoint): Promise<void> {
  const [now, others] = await Promise.all([headOf(root), otherAgents(root, position?.sessionId)]);
  const short = (commit: string | null) => commit?.slice(0, 7) ?? "no commit";
  const reasons = [
    now !== head && `HEAD has moved since checkpoint ${id}, from ${short(head)} to ${short(now)}`,
    others.length > 0 && `another agent is at work in ${root} (session ${oneLine(others.join(", "), 200)})`,
  ].filter(Boolean);
  if (reasons.length > 0) throw new Error(`${reasons.join(", and ")}; --force restores all the same`);
}
