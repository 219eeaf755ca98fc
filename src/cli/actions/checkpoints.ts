import { deleteCheckpoints } from "../../checkpoints/expire";
import { type Located, locate, locateAll, locateOrphans } from "../../checkpoints/locate";
import { allRepositories } from "../../checkpoints/ownership";
import type { Checkpoint } from "../../checkpoints/repository";
import { listCheckpoints } from "../../checkpoints/restore";
import { ago } from "../../reports/ago";
import { fittedTable, sessionLabel } from "../../reports/terminal/table";
import { count, oneLine } from "../../text/text";
import { printJson } from "../output";

export async function checkpoints(options: { delete?: string[]; json?: boolean }): Promise<void> {
  if (options.delete) {
    const deleted = await remove(options.delete, process.cwd());
    if (options.json) printJson({ deleted });
    else console.log(`Deleted ${count(deleted.length, "checkpoint")}.`);
    return;
  }
  const listed = (await listCheckpoints()).reverse();
  if (options.json) return printJson(listed);
  if (listed.length > 0) return console.log(table(listed));

  console.log("There are no checkpoints here. In a git work tree, `attractor checkpoint` takes one.");
  const orphans = (await locateOrphans(process.cwd())).reverse();
  for (const repository of new Set(orphans.map((each) => each.repository))) {
    console.log(`\nThese are of ${oneLine(repository.root, 200)}, which is gone. They can be restored here by id.`);
    console.log(table(orphans.flatMap((each) => (each.repository === repository ? [each.checkpoint] : []))));
  }
}

async function remove(ids: string[], folder: string): Promise<string[]> {
  // Each is looked up first, so that a mistyped id deletes nothing.
  const chosen: Located[] = [];
  for (const id of ids)
    chosen.push(...(id === "all" ? (await locateAll(folder)).reverse() : [await locate(id, folder)]));
  const deleted = new Set(chosen.map(({ checkpoint }) => checkpoint.id));
  for (const repository of allRepositories()) {
    // One that lists no checkpoint may still hold what a killed process, or release 0.1.0, left behind.
    const isAffected = chosen.some((each) => each.repository.root === repository.root);
    if (isAffected || (ids.includes("all") && repository.checkpoints().length === 0)) {
      await deleteCheckpoints(repository, ({ id }) => deleted.has(id));
    }
  }
  return [...deleted];
}

function table(listed: Checkpoint[]): string {
  const rows = listed.map(({ id, at, kind, files, head, position }) => [
    id,
    ago(at),
    kind,
    files,
    head?.slice(0, 7) ?? "-",
    position?.step ?? "-",
    oneLine([position && sessionLabel(position.sessionId), position?.agentId].filter(Boolean).join("/"), 60),
  ]);
  return fittedTable(["ID", "TAKEN", "KIND", "FILES", "HEAD", "STEP", "SESSION"], rows);
}
