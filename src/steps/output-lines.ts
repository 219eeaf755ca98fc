// A result as lines that can be compared with another result's.

import { hash, printable } from "../text/text";
import { withoutTag } from "./content";

/** Of a longer result we read this much of each end. */
const END_CHARS = 12_000;
const LINE_CHARS = 400;
const MAX_PRINTS = 400;
const PRINT_CHARS = 4;

const CLIENT_NOTE =
  /^(?:Exit code \d+|\(\w+ completed with no output\)|\(no (?:content|output)\)|No (?:matches|files) found\.?|Found \d+ (?:files?|total).*|Shell cwd was reset.*|<\/?[\w-]+>|Web search results for query:.*|Output too large.*|Preview \(first.*|(?:Wasted call|File unchanged since).*)$/;

/** The lines that say something: no blanks, colours or remarks of the client's. */
export function outputLines(output: string): string[] {
  const bounded =
    output.length <= 2 * END_CHARS
      ? output
      : // Whole lines only: half a secret would not be recognised as one.
        `${output.slice(0, END_CHARS)}\n${output.slice(-END_CHARS).replace(/^.*/, "")}`;
  return printable(withoutTag(bounded, "system-reminder").replace(/\r/g, "\n"))
    .replace(/<\/?tool_use_error>/g, "")
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line && !CLIENT_NOTE.test(line));
}

/** For matching: long lines are cut, which also bounds what any pattern can cost. */
export const shortened = (line: string): string => line.slice(0, LINE_CHARS);

const NOISE = new RegExp(
  [
    /\b\d{4}[-/]\d\d[-/]\d\d(?:T|\b)/,
    /\d{1,2}:\d\d:\d\d(?:[.,]\d{1,9})?Z?|\b\d\d:\d\d\.\d{1,6}|\b(?:\d{1,3}[dhm]){1,3}\d{1,2}(?:\.\d{1,9})?[hms]\b/,
    /\b\d{1,9}(?:\.\d{1,9})? ?(?:[nµum]?s|secs?|seconds?|m|min|[kMG]i?B\/s)\b/,
    /\b0x[0-9a-f]{1,16}\b|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b(?=[a-f]{0,9}\d)(?=\d{0,12}[a-f])[0-9a-f]{7,64}(?:-[a-z0-9]{5})?\b|\bref=\w{1,9}|\b\d{9,20}\b/,
    /(?:\/tmp|\/var\/folders|\\Temp)[/\\][^\s'":)]{1,200}/,
    /\b(?:pid|port|seed|thread|goroutine|request|req|trace|job|attempt)[-_ ]?(?:id)?[=: #]{0,2}[a-z_]{0,5}\d\w{0,40}/,
    /^#\d{1,3} \d{1,5}\.\d{1,3}|\[\d{1,7}\]|\(\d{4,7}\)|==\d{2,7}==/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "gi",
);
const POSITION =
  /(?<=[\w#]):\d{1,6}(?::\d{1,4})?|\(\d{1,6},\d{1,4}\)|\[\d{1,6},\d{1,4}\]|\bline \d{1,6}|^\d{1,6}(?::\d{1,4}|\))|^not ok \d+/g;
const FOLDERS = /(?<![\w./\\~-])[\w./\\~-]{0,200}[/\\](?=[\w.-]{1,80}\.[a-z]{1,4}\b)/g;
// What `cat -n`, grep and the Read tool put before a line of a file.
const LINE_NUMBER = /^(?:[\w./@-]{1,200}[:-](?=\d))?\d{1,6}(?:[\t→:|-]| \||$)\s*/;

// What `cat -A` puts after one.
const LINE_END = /(?:\^M)?\$$/;

/** Without what differs from run to run: times, ids and temporary paths, line numbers, and folders. */
export const essence = (line: string): string =>
  shortened(line).replace(NOISE, "#").replace(/\s+/g, " ").replace(POSITION, "#").replace(FOLDERS, "");

/** Four characters for each distinct line, so that a later step can tell what it has seen before. */
export function fingerprints(lines: string[]): string[] {
  const prints = new Set<string>();
  for (const line of lines) {
    if (prints.size === MAX_PRINTS) break;
    // Noise goes first, because the start of a timestamp looks like a line number.
    const bare = shortened(line).replace(NOISE, "#").replace(LINE_NUMBER, "").replace(LINE_END, "");
    // Beyond the part that is cleaned, a long line still counts as it is.
    const value = hash(bare.replace(/\s+/g, " ") + line.slice(LINE_CHARS));
    if (bare) prints.add((value % 36 ** PRINT_CHARS).toString(36).padStart(PRINT_CHARS, "0"));
  }
  return [...prints];
}

/** How many of `prints` are in none of the joined fingerprints of `earlier`. */
export function countUnseen(prints: string[], earlier: string[]): number {
  const unseen = new Set(prints);
  for (const joined of earlier) {
    for (let at = 0; at < joined.length && unseen.size > 0; at += PRINT_CHARS) {
      unseen.delete(joined.slice(at, at + PRINT_CHARS));
    }
  }
  return unseen.size;
}
