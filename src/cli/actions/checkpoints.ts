import { deleteCheckpoints } from "../../checkpoints/expire";
import { findCheckpoint, listCheckpoints } from "../../checkpoints/restore";
import { ago } from "../../reports/ago";
import { fittedTable, sessionLabel } from "../../reports/terminal/table";
import { count, oneLine } from "../../text/text";
import { printJson } from "../output";

export async function checkpoints(options: { delete?: string[]; json?: boolean }): Promise<void> {
  const listed = (await listCheckpoints()).reverse();
  if (options.delete) {
    const deleted = [...new Set(options.delete.flatMap((id) => (id === "all" ? listed.map((each) => each.id) : id)))];
    let root: string | undefined;
    // Each is looked up first, so that a mistyped id deletes nothing.
    for (const id of deleted) ({ root } = await findCheckpoint(id, process.cwd()));
    if (root) await deleteCheckpoints(root, ({ id }) => deleted.includes(id));
    if (options.json) printJson({ deleted });
    else console.log(`Deleted ${count(deleted.length, "checkpoint")}.`);
  } else if (options.json) printJson(listed);
  else if (listed.length === 0)
    console.log("There are no checkpoints here. In a git work tree, `attractor checkpoint` takes one.");
  else {
    const rows = listed.map(({ id, at, kind, files, head, position }) => [
      id,
      ago(at),
      kind,
      files,
      head?.slice(0, 7) ?? "-",
      position?.step ?? "-",
      oneLine([position && sessionLabel(position.sessionId), position?.agentId].filter(Boolean).join("/"), 60),
    ]);
    console.log(fittedTable(["ID", "TAKEN", "KIND", "FILES", "HEAD", "STEP", "SESSION"], rows));
  }
}
