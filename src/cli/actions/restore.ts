import type { Preview } from "../../checkpoints/preview";
import { restoreCheckpoint } from "../../checkpoints/restore";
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
  });
  const { changes, leftAlone, undo } = restored;
  if (options.json) printJson(restored);
  else if (undo) console.log(`Restored ${count(changes.length, "file")}. \`attractor restore ${undo}\` undoes this.`);
  else if (changes.length === 0)
    console.log(
      leftAlone.length > 0 ? previewText(restored) : `The files are already as they were at checkpoint ${id}.`,
    );
  if (!undo && changes.length > 0) {
    throw new Error(
      asks ? "nothing was changed" : "nothing was changed: there is no terminal to ask on, so add --yes to restore",
    );
  }
}

function previewText({ id, workTree, changes, leftAlone }: Preview): string {
  const group = (verb: string, entries: string[]) => [
    ...entries.slice(0, LISTED).map((entry) => `  ${verb.padEnd(10)} ${oneLine(entry, 300)}`),
    ...(entries.length > LISTED ? [`  ${verb.padEnd(10)} ${entries.length - LISTED} more; --json lists them all`] : []),
  ];
  return [
    `Going back to checkpoint ${id} changes ${count(changes.length, "file")} in ${oneLine(workTree, 200)}:`,
    ...["overwrite", "create", "delete"].flatMap((verb) =>
      group(
        verb,
        changes.flatMap(({ path, action }) => (action === verb ? [path] : [])),
      ),
    ),
    ...group(
      "leave",
      leftAlone.map(({ path, reason }) => `${path} (${reason})`),
    ),
  ].join("\n");
}
