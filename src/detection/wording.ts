// How steers and problems name what they are about.
import type { FileEdit } from "../steps/input/edits";
import { isScratchName } from "../steps/paths";
import type { Step } from "../steps/step";
import { clipMiddle, code, count, quote } from "../text/text";

/** A file's name, with its folder's unless that is long. */
export function pathEnd(path: string): string {
  const [name = "", folder] = path.split(/[\\/]/).reverse();
  return folder && folder.length <= 24 ? `${folder}/${name}` : name;
}

export const shortPath = (path: string): string => code(pathEnd(path), 60);

/** Variables and folders are the first to go, so that the program stays. */
function shortCommand(label: string): string {
  if (label.length <= 80) return label;
  return clipMiddle(label.replace(/^(?:\w+=\S* )+/, "… ").replace(/(?<!\S)(["']?)\/\S{20,}\/(?=\S)/g, "$1…/"), 80);
}

/** A call, as its command or as its tool and subject. */
export function named({ kind, tool, label, folder }: Pick<Step, "kind" | "tool" | "label" | "folder">): string {
  if (folder !== undefined) return code(shortCommand(label));
  const subject = kind === "edit" || kind === "read" ? pathEnd(label) : label;
  return code(label.startsWith("{") ? tool : `${tool} ${subject}`, 70);
}

/** "3 runs of `npm test`", or "3 commands, most recently `npm test`," if they differ. Others of `all` may have failed too. */
export function namedAll(steps: Step[], last: Step, all: Step[]): string {
  const isKin = ({ n, action, failure }: Step) => failure && action === last.action && n > (steps[0]?.n ?? 0);
  const many = `${steps.length}${all.some((step) => isKin(step) && !steps.includes(step)) ? " or more" : ""}`;
  const isRun = last.kind === "run";
  if (isRun && steps.every(({ call }) => call === last.call)) return `${many} runs of ${named(last)}`;
  return `${many} ${isRun ? "commands" : "calls"}, most recently ${named(last)},`;
}

export const times = (n: number): string => ["", "once", "twice"][n] ?? `${n} times`;

/** "edited `src/auth.ts` 3 times", "made 3 edits" or "made 3 changes". Scripts on the side count only if they are all. */
export function madeChanges(all: Step[]): string {
  const isTidying = ({ operation, cosmetic }: FileEdit) => operation === "delete" && cosmetic;
  const made = all.filter(({ edits }) => !edits?.every(isTidying));
  const lasting = made.filter(({ edits }) => !edits?.every(({ path }) => isScratchName(path)));
  const changes = [lasting, made].find(({ length }) => length > 0) ?? all;
  const files = new Set(changes.flatMap(({ edits }) => edits?.map(({ path }) => path) ?? "."));
  const [file = "."] = files;
  const onlyEdits = changes.every(({ edits }) =>
    edits?.some(({ operation }) => operation === "change" || operation === "write"),
  );
  if (onlyEdits && files.size === 1 && file !== ".") return `edited ${shortPath(file)} ${times(changes.length)}`;
  return `made ${count(changes.length, onlyEdits ? "edit" : "change")}${changes.length < made.length ? ", apart from scratch files" : ""}`;
}

/** The end of a sentence: a colon and the quoted line, or a full stop if there is none. */
export const quoting = (line: string | undefined, limit = 180): string =>
  line ? `: ${quote(clipMiddle(line, limit), limit)}.` : ".";

/** A sentence with the latest error that these steps show. A filter may have left the last with only its totals. */
export function latestError(steps: Step[]): string {
  const step = steps.findLast(errorAt);
  if (!step) return "";
  return step === steps.at(-1) && !step.failure?.heading
    ? ` The latest error is${quoting(step.failure?.line)}`
    : ` ${errorAt(step)}`;
}

/** A sentence, or nothing if the step showed no more than totals. */
export const errorAt = ({ n, failure }: Step): string =>
  failure?.line && failure.errors.length > 0 ? `Step ${n} showed${quoting(failure.line)}` : "";

/** "steps 4, 6, 8", or "9 steps from 4 to 20" when a list would be long. */
export function stepList(steps: number[]): string {
  if (steps.length <= 5) return `${steps.length === 1 ? "step" : "steps"} ${steps.join(", ")}`;
  return `${steps.length} steps from ${steps[0]} to ${steps.at(-1)}`;
}

/** A finding speaks to the agent. This is the same, about it. */
export const aboutAgent = (finding: string, who = "The agent"): string =>
  finding.replace(/^You have /, `${who} has `).replace(/^You /, `${who} `);
