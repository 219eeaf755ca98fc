// What trips a lint rule and what gets past it: the line that the linter quoted, and what an edit then made of it.
import { safeLine } from "../../redaction/safe-line";
import { isSecretFile } from "../../redaction/secret-files";
import type { RawEdit } from "../../steps/input/edits";
import { code } from "../../text/text";
import type { ChangedLine } from "./digest";

/** An edit so many steps after a linter's run may still be for one of its findings. */
export const FIX_STEPS = 20;
const MIN_CHARS = 8;
const MAX_CHARS = 110;
const MAX_EDIT_LINES = 60;
const COMPARED = 30;

export function changedLines({ path, before = "", after = "" }: RawEdit): ChangedLine[] {
  if (isSecretFile(path.slice(-200))) return [];
  const linesOf = (text: string) => text.split("\n", MAX_EDIT_LINES).map((line) => line.trim());
  const [old, now] = [linesOf(before), linesOf(after)];
  return old.flatMap((line, i) => {
    if (line.length < MIN_CHARS || now.includes(line)) return [];
    // One line of a larger change would mislead.
    const isAlone = old.length === now.length && old[i - 1] === now[i - 1] && old[i + 1] === now[i + 1];
    return { before: line, after: isAlone ? now[i] : undefined };
  });
}

/** `excerpt` is what the linter printed below a finding. A line is kept only if it can be shown whole, as it is. */
export function exampleFor(excerpt: string[], changes: ChangedLine[]): ChangedLine | undefined {
  const isShown = (line = "") => line !== "" && !line.includes("`") && safeLine(line, MAX_CHARS) === line;
  const change = changes.find(({ before }) => excerpt.some((line) => line.endsWith(before)) && isShown(before));
  return change && { before: change.before, after: isShown(change.after) ? change.after : undefined };
}

const tokensOf = (line = ""): string[] => [...new Set(line.match(/\w+|[^\w\s]+/g))];

/** A typical change, if many of the fixes agree on it; or else a typical line that tripped the rule. */
export function exampleText(examples: ChangedLine[]): string | undefined {
  const latest = examples.slice(-COMPARED).map((example) => {
    const tokens = tokensOf(example.before);
    const added = tokensOf(example.after).filter((token) => /^\w{3}/.test(token) && !tokens.includes(token));
    const shared = examples
      .slice(-COMPARED)
      .flatMap(({ before }) => tokensOf(before).filter((token) => tokens.includes(token)));
    return { ...example, added, usualness: shared.length / tokens.length };
  });
  latest.sort((a, b) => b.usualness - a.usualness);
  const agreeing = (word: string) => latest.filter(({ added }) => added.includes(word)).length;
  const usual = latest.find(({ added }) => added.some((word) => agreeing(word) > Math.max(1, latest.length / 3)));
  if (usual?.after) return `For example, ${code(usual.before, MAX_CHARS)} became ${code(usual.after, MAX_CHARS)}`;
  // A line that only opens a block does not show what is wrong inside it.
  const whole = latest.find(({ before }) => !/[{:]$/.test(before));
  return whole && `It rejected this line, for example: ${code(whole.before, MAX_CHARS)}`;
}
