// What an edit did to a file, by its lines, whichever tool made it.
import { hash } from "../../text/text";
import { isProseFile, resolvePath } from "../paths";
import { readTestChanges, type TestChanges } from "./test-changes";

/** An edit as the call states it. */
export interface RawEdit {
  /** "." if the call does not say which files. */
  path: string;
  /** `write` replaces the whole file, and `restore` takes it from version control or a backup. */
  operation: "change" | "write" | "delete" | "restore";
  before?: string;
  after?: string;
  /** Where a deleted file's contents went. */
  movedTo?: string;
}

export interface FileEdit extends Pick<RawEdit, "path" | "operation" | "movedTo">, TestChanges {
  /** Hashes of the lines of code that went and came; 0 for none. */
  removed: number;
  added: number;
  /** It only adds or removes print statements, to observe rather than to fix. */
  probe?: true;
  /** It changes prose, comments or spacing, and no code. */
  cosmetic?: true;
}

const MAX_CHARS = 100_000;
const COMMENT = /^(?:\/\/|\/\*|\*(?: |\/|$)|#(?: |$)).*| (?:\/\/|# ).*/;
const PRINTS =
  /\b(?:e?print(?:f|ln)?!?|F?[Pp]rint(?:f|ln)|console\.\w+|[Ll]og(?:ger)?\.(?:[Dd]ebug|[Ii]nfo)|Logf?|dbg!|WriteLine)\(|^(?:puts|pp?) /;
const SUPPRESSES =
  /@ts-(?:ignore|nocheck|expect-error)|eslint-disable|biome-ignore|# ?(?:noqa|type: ignore|pylint: disable|rubocop:disable)|\/\/ ?nolint/g;

export const resolveEdit = (folder: string, { path, movedTo, ...edit }: RawEdit): RawEdit => ({
  ...edit,
  path: path === "." ? path : resolvePath(folder, path),
  ...(movedTo && { movedTo: resolvePath(folder, movedTo) }),
});

export function digestEdit({ before = "", after = "", ...edit }: RawEdit): FileEdit {
  const [old, next] = [before.slice(0, MAX_CHARS), after.slice(0, MAX_CHARS)];
  const [oldLines, nextLines] = [codeLines(old), codeLines(next)];
  const [removed, added] = [without(oldLines, nextLines), without(nextLines, oldLines)];
  const digest: FileEdit = { ...edit, removed: hashOf(removed), added: hashOf(added) };
  // A folder that is deleted mostly holds what a build made.
  const isOutput = edit.operation === "delete" && !/\.\w+$/.test(edit.path);
  if (isProseFile(edit.path) || isOutput) return { ...digest, cosmetic: true };
  if (edit.operation === "change" && isProbe(removed, added)) digest.probe = true;
  if (edit.operation === "change" && old && removed.length + added.length === 0 && onlyComments(old, next)) {
    digest.cosmetic = true;
    if ((next.match(SUPPRESSES)?.length ?? 0) > (old.match(SUPPRESSES)?.length ?? 0)) digest.suppresses = true;
  }
  return { ...digest, ...readTestChanges(edit.path, removed, added) };
}

/** Lines that were moved or indented are the same lines, and yet other code. */
function onlyComments(before: string, after: string): boolean {
  const code = (text: string) => text.replace(/^\s*(?:\/\/|\/?\*|# ).*$| +(?:\/\/|# ).*$/gm, "").replace(/\n+/g, "\n");
  return code(`\n${before}\n`) === code(`\n${after}\n`);
}

function isProbe(removed: string[], added: string[]): boolean {
  const prints = (line: string) => PRINTS.test(line);
  if (added.length === 0) return removed.length > 0 && removed.every(prints);
  if (added.filter(prints).length * 2 < added.length || removed.length > 20) return false;
  return removed.every((line) => prints(line) || added.some((longer) => longer.includes(line)));
}

const MOVE = "*** Move to:";

/** The edits in a unified diff, or in a patch of the `*** Update File:` form. */
export function readPatch(patch: string): RawEdit[] {
  const edits: (RawEdit & { before: string; after: string })[] = [];
  let oldPath = "";
  for (const line of patch.slice(0, 4 * MAX_CHARS).split(/\r?\n/)) {
    const [, verb, named] = /^\*\*\* (Add|Update|Delete) File: (.+)/.exec(line) ?? [];
    const [, sign, diffPath = ""] = /^(---|\+\+\+) (?:[ab]\/)?(\S+)/.exec(line) ?? [];
    const edit = edits.at(-1);
    if (named) {
      const operation = ({ Add: "write", Delete: "delete" } as const)[verb as string] ?? "change";
      edits.push({ path: named.trim(), operation, before: "", after: "" });
    } else if (edit && line.startsWith(MOVE)) {
      const movedTo = line.slice(MOVE.length).trim();
      Object.assign(edit, { operation: "delete", movedTo });
      edits.push({ path: movedTo, operation: "change", before: "", after: "" });
    } else if (sign === "---") oldPath = diffPath;
    else if (sign && diffPath === "/dev/null")
      edits.push({ path: oldPath, operation: "delete", before: "", after: "" });
    else if (sign) {
      edits.push({ path: diffPath, operation: oldPath === "/dev/null" ? "write" : "change", before: "", after: "" });
    } else if (edit && /^[-+ ]/.test(line)) {
      if (line[0] !== "+") edit.before += `${line.slice(1)}\n`;
      if (line[0] !== "-") edit.after += `${line.slice(1)}\n`;
    }
  }
  return edits;
}

const hashOf = (lines: string[]) => (lines.length > 0 ? hash(lines.join("\n")) : 0);

/** A line that is there twice, and then once, has gone once. */
function without(lines: string[], others: string[]): string[] {
  if (others.length === 0) return lines;
  const spare = new Map<string, number>();
  for (const line of others) spare.set(line, (spare.get(line) ?? 0) + 1);
  return lines.filter((line) => {
    const left = spare.get(line) ?? 0;
    spare.set(line, left - 1);
    return left <= 0;
  });
}

function codeLines(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim().replace(COMMENT, ""))
    .filter(Boolean);
}
