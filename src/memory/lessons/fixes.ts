// What got past a failed command: the way in which a later one that worked differed from it.
import { safeLine } from "../../redaction/safe-line";
import { baseName } from "../../steps/paths";
import { code } from "../../text/text";
import type { Work } from "./work";

export interface Fix {
  /** Safe in a prompt. */
  text: string;
  by: Work;
}

const MAX_CHANGED_WORDS = 3;

const commandCode = (words: string[]): string => code(safeLine(words.join(" "), 80));

const worked = ({ step }: Work) => step.outcome !== "failed" && step.outcome !== "refused";

/** The program and its subcommands, without the arguments of one occasion. */
export function headOf(words: string[]): string[] {
  const end = words.findIndex((word, i) => i > 0 && !/^[a-z][\w:-]*$/.test(word));
  return words.slice(0, Math.min(3, end < 0 ? words.length : end));
}

/** What was taken out and put in, if that is little beside what stayed. */
function difference(before: string[], after: string[]) {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before[start] === after[start]) start++;
  let end = 0;
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
  const removed = before.slice(start, before.length - end);
  const added = after.slice(start, after.length - end);
  const isSmall =
    start + end >= Math.max(1, removed.length - 1) && Math.max(removed.length, added.length) <= MAX_CHANGED_WORDS;
  return isSmall && removed.length + added.length > 0 ? { start, removed, added } : undefined;
}

/** Another way to run a program that is missing: through a launcher, under another name, or not at all. */
export function fixForProgram(program: string, failed: Work, later: Work[]): Fix | undefined {
  const before = failed.commands.find((words) => words.includes(program)) ?? [];
  const kind = failed.step.checks?.[0]?.kind;
  for (const by of later) {
    // Tests that run and fail have still run.
    if (!worked(by) && !by.step.counts) continue;
    for (const after of by.commands) {
      const at = after.findIndex((word) => baseName(word) === program);
      const isLaunched =
        at > 0
          ? at <= 3 && by.runs.length > 0 && !ABOUT_A_PROGRAM.test(after.slice(0, at).join(" "))
          : at === 0 && after[0] !== program;
      if (isLaunched) return { by, text: `${commandCode(after.slice(0, at + 1))} worked` };
      const change = at < 0 ? difference(before, after) : undefined;
      if (change?.removed[0] === program && change.added.length === 0) return { by, text: "Leaving it out worked" };
      const isVariant = at < 0 && after[0]?.replace(/[\d.]+$/, "") === program.replace(/[\d.]+$/, "");
      if (isVariant) return { by, text: `${commandCode(after.slice(0, 1))} worked` };
      if (change?.removed[0] === program && by.step.kind === failed.step.kind)
        return { by, text: `${commandCode(headOf(change.added))} worked` };
    }
    const [run] = by.runs;
    const isSameCheck = kind !== undefined && by.step.checks?.[0]?.kind === kind && run && !run.words.includes(program);
    if (isSameCheck && by.runs.length === 1) return { by, text: `${commandCode(headOf(run.words))} worked` };
  }
  return fixForCommand(failed, later);
}

/** They look for a program or install it, and do not run it. */
const ABOUT_A_PROGRAM =
  /(?:^| )(?:which|type|command|whereis|echo|ls|grep|find|man|install|add|show|list|search)(?: |$)/;

/** The same command after another, or with a small change. Once a file has been edited, that may be the cause instead. */
export function fixForCommand(failed: Work, later: Work[]): Fix | undefined {
  const tried = new Set(failed.runs.map(({ words }) => words.join(" ")));
  let preparation: string[] | undefined;
  for (const by of later) {
    if (by.step.kind === "edit") return undefined;
    if (!worked(by)) continue;
    for (const { words, variables, folder } of by.runs) {
      const same = failed.runs.find((run) => run.words.join(" ") === words.join(" "));
      const added = variables.filter((variable) => !same?.variables.includes(variable));
      if (same && added.length > 0) return { by, text: `It worked with ${commandCode(added)}` };
      if (same && same.folder !== folder)
        return { by, text: `It worked in the folder ${commandCode([baseName(folder)])}` };
      if (same && preparation) return { by, text: `It worked after ${commandCode(preparation)}` };
      if (tried.has(words.join(" "))) continue;
      const text = failed.runs.flatMap((run) => changeText(run.words, words) ?? [])[0];
      const isRetried = later.some(
        (other) => worked(other) && other.runs.some((run) => tried.has(run.words.join(" "))),
      );
      if (text && !isRetried) return { by, text };
      preparation = headOf(words);
    }
    if (failed.runs.length > 0) continue;
    const text = failed.commands.flatMap((before) =>
      by.commands.flatMap((after) => changeText(before, after) ?? []),
    )[0];
    if (text) return { by, text };
  }
  return undefined;
}

function changeText(before: string[], after: string[]): string | undefined {
  const change = difference(before, after);
  if (!change) return undefined;
  const { start, removed, added } = change;
  // It is another command, or only asks how this one is used.
  if (removed.length * 2 > before.length || added.includes("--help")) return undefined;
  // A message or a script belongs to its one occasion.
  if ([...removed, ...added].some((word) => /\s/.test(word))) return undefined;
  if (added.length === 0) return `It worked without ${commandCode(removed)}`;
  if (removed.length > 0) return `It worked with ${commandCode(added)} in place of ${commandCode(removed)}`;
  return start === 0 ? `${commandCode([...added, ...headOf(before)])} worked` : `It worked with ${commandCode(added)}`;
}
