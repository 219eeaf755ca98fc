import type { Preview } from "../../checkpoints/preview";
import { type Restored, restoreCheckpoint } from "../../checkpoints/restore";
import { count, oneLine } from "../../text/text";
import { confirm } from "../confirm";
import { printJson } from "../output";

/** Of each kind, so that no long list of one can hide the others. */
const LISTED = 40;

export async function restore(id: string, options: { yes?: boolean; force?: boolean; json?: boolean }): Promise<void> {
  const asks = !options.yes && process.stdin.isTTY;
  const show = options.json ? console.error : console.log;
  const restored = await restoreCheckpoint(id, {
    force: options.force,
    confirm(preview) {
      if (asks || !options.json) show(previewText(preview));
      return asks ? confirm("Restore?") : options.yes === true;
    },
    onStart: (undo) => show(`Saved the present files. \`attractor restore ${undo}\` undoes this restore.`),
  });
  const { changes, undo } = restored;
  if (options.json) printJson(restored);
  else if (undo || changes.length === 0) console.log(outcomeText(restored));
  if (!undo && changes.length > 0) {
    throw new Error(
      asks ? "nothing was changed" : "nothing was changed: there is no terminal to ask on, so add --yes to restore",
    );
  }
}

function outcomeText(restored: Restored): string {
  const { id, changes, leftAlone, undo } = restored;
  const left = `${count(leftAlone.length, "path")} could not be put back`;
  if (undo) return `Restored ${count(changes.length, "file")}${leftAlone.length > 0 ? `; ${left}` : ""}.`;
  if (leftAlone.length > 0) return `${previewText(restored)}\nNothing was restored; ${left}.`;
  return `The saved files are already as they were at checkpoint ${id}.`;
}

function previewText({ id, workTree, changes, leftAlone }: Preview): string {
  const line = (verb: string, entry: string) => `  ${verb.padEnd(10)} ${oneLine(entry, 600)}`;
  const group = (verb: string, entries: string[]) => [
    ...entries.slice(0, LISTED).map((entry) => line(verb, entry)),
    ...(entries.length > LISTED ? [line(verb, `${entries.length - LISTED} more; --json lists them all`)] : []),
  ];
  return [
    `Going back to checkpoint ${id} changes ${count(changes.length, "file")} in ${oneLine(workTree, 200)}:`,
    ...["overwrite", "create", "delete"].flatMap((verb) =>
      group(
        verb,
        changes.flatMap(({ path, action }) => (action === verb ? [path] : [])),
      ),
    ),
    // All of them, since these are what the user still has to see to.
    ...leftAlone.map(({ path, reason }) => line("leave", `${oneLine(path, 300)} (${reason})`)),
  ].join("\n");
}
