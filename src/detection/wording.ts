// How steers and problems name what they are about.
import type { Step } from "../steps/step";
import { code, count, quote } from "../text/text";

/** The last two parts of a path. */
export const shortPath = (path: string): string => code(path.split(/[\\/]/).slice(-2).join("/"), 60);

/** A call, as its command or as its tool and subject. */
export function named({ kind, tool, label, folder }: Pick<Step, "kind" | "tool" | "label" | "folder">): string {
  if (folder !== undefined) return code(label, 70);
  const subject = kind === "edit" || kind === "read" ? label.split(/[\\/]/).slice(-2).join("/") : label;
  return code(label.startsWith("{") ? tool : `${tool} ${subject}`, 70);
}

export const times = (n: number): string => ["", "once", "twice"][n] ?? `${n} times`;

/** "edited `src/auth.ts` 3 times", or "made 3 edits to 2 files", or "made 3 changes". */
export function madeChanges(changes: Step[]): string {
  const files = new Set(changes.flatMap(({ edits }) => edits?.map(({ path }) => path) ?? "."));
  const [file = "."] = files;
  const onlyEdits = changes.every(({ edits }) =>
    edits?.some(({ operation }) => operation === "change" || operation === "write"),
  );
  if (!onlyEdits) return `made ${count(changes.length, "change")}`;
  if (files.size === 1) return `edited ${shortPath(file)} ${times(changes.length)}`;
  return `made ${count(changes.length, "edit")} to ${files.size} files`;
}

/** The end of a sentence: a colon and the quoted line, or a full stop if there is none. */
export const quoting = (line: string | undefined, limit?: number): string => (line ? `: ${quote(line, limit)}.` : ".");

/** "steps 4, 6, 8", or "9 steps from 4 to 20" when a list would be long. */
export function stepList(steps: number[]): string {
  if (steps.length <= 5) return `${steps.length === 1 ? "step" : "steps"} ${steps.join(", ")}`;
  return `${steps.length} steps from ${steps[0]} to ${steps.at(-1)}`;
}

/** A finding speaks to the agent. This is the same, about it. */
export const aboutAgent = (finding: string, who = "The agent"): string =>
  finding.replace(/^You have /, `${who} has `).replace(/^You /, `${who} `);
