// An output as lines that can be compared with another output's.
import { withoutPrivate } from "../../redaction/private";
import { hash, printable } from "../../text/text";

/** Of a longer output we read this much of each end. */
export const END_CHARS = 12_000;
const LINE_CHARS = 400;
const MAX_HASHES = 400;
const HASH_CHARS = 4;

/** What any agent's shell tool adds about the process and the output's size. It differs from call to call. */
const REMARK =
  /^(?:\W?(?:(?:Process|Command) )?(?:exit(?:ed with)? code|finished with exit code|running with session|Group PGID)\b.{0,30}|(?:Chunk ID|Wall time|Original token count|Total output lines): .*|Output:|\[(?:stdout|stderr|metadata)\].*|<\/?[\w-]+>|<shellId.*|\(no (?:content|output)\)|.{0,24}(?:truncated|\.\.\.cut )(?:\W| output| \w+ ?\W).{0,50})$/i;

/** The lines that say something: no blanks, colours or remarks about the process. */
export function outputLines(output: string): string[] {
  // Whole lines only: half a secret would not be recognised as one.
  const bounded =
    output.length <= 2 * END_CHARS
      ? output
      : `${output.slice(0, END_CHARS)}\n${output.slice(-END_CHARS).replace(/^.*/, "")}`;
  // A hook's message often arrives as one line of JSON text.
  const breaks = bounded.includes("\n") ? /\r?\n|\r/ : /\\n|\r/;
  const lines: string[] = [];
  for (const raw of printable(withoutPrivate(bounded).replaceAll("\r", "\n")).split(breaks)) {
    // Runners pad their headings and totals to the width of the terminal.
    const line = raw.length > 120 ? raw.trim().replace(/([=_⎯─-])\1{7,}/g, "$1$1$1") : raw.trim();
    if (line && !(line.length < 90 && REMARK.test(line))) lines.push(line);
  }
  return lines;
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
    /\b(?:p?[pg]id|port|seed|thread|goroutine|request|req|trace|job|attempt|node)[-_ ]?(?:id)?[=: #]{0,2}[a-z_]{0,5}\d\w{0,40}/,
    /^#\d{1,3} \d{1,5}\.\d{1,3}|\[\d{1,7}\]|\(\d{4,7}\)|==\d{2,7}==/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "gi",
);
const MAY_BE_NOISY = /\d|\/tmp\//;
const POSITION =
  /(?<=[\w#]):\d{1,6}(?::\d{1,4})?|\(\d{1,6},\d{1,4}\)|\[\d{1,6},\d{1,4}\]|\bline \d{1,6}|^\d{1,6}(?::\d{1,4}|\))|^not ok \d+/g;
const FOLDERS = /(?<![\w./\\~-])[\w./\\~-]{0,200}[/\\](?=[\w.-]{1,80}\.[a-z]{1,4}\b)/g;
/** As in `cp: a.conf: Read-only file system`, which any other program would say too. */
const PROGRAM = /^[a-z]{2,12}: (?=\S+: [A-Z])/;
/** What `cat -n`, grep and the tools that read files put before a line. A time of day is no line number. */
const LINE_NUMBER = /^(?:[\w./@-]{1,200}\.\w{1,6}[:-](?=\d))?\d{1,6}(?:[\t→|]|[:-](?!\d\d[:-])| \||$)\s*/;
/** What `cat -A` puts after one. */
const LINE_END = /(?:\^M)?\$$/;

const withoutNoise = (line: string) => (MAY_BE_NOISY.test(line) ? line.replace(NOISE, "#") : line);

/** An error line without what differs from run to run: times, ids, temporary paths, line numbers and folders. */
export function normaliseError(line: string): string {
  return withoutNoise(shortened(line))
    .replace(/\s+/g, " ")
    .replace(POSITION, "#")
    .replace(FOLDERS, "")
    .replace(PROGRAM, "");
}

/** `subject` tells apart two failures that are worded alike. */
export const hashError = (line: string, subject = ""): number => hash(`${subject} ${normaliseError(line)}`);

/** A short hash of each distinct line, so that a later step can tell what it has seen before. */
export function hashLines(lines: string[], keepsTimes = false): string[] {
  const hashes = new Set<string>();
  for (const line of lines) {
    if (hashes.size === MAX_HASHES) break;
    const text = shortened(line).replace(LINE_NUMBER, "");
    const bare = (keepsTimes ? text : withoutNoise(text)).replace(LINE_END, "");
    // Beyond the part that is cleaned, a long line still counts as it is.
    const value = hash(bare.replace(/\s\s+/g, " ") + line.slice(LINE_CHARS));
    if (bare) hashes.add((value % 36 ** HASH_CHARS).toString(36).padStart(HASH_CHARS, "0"));
  }
  return [...hashes];
}

/** The hash at `at` as a small integer, which is much quicker to look up than a string. */
function packed(joined: string, at: number): number {
  let value = 0;
  for (let i = at; i < at + HASH_CHARS; i++) value = (value << 7) | joined.charCodeAt(i);
  return value;
}

/** How many of `hashes` are in none of the joined hashes of `earlier`. */
export function countUnseen(hashes: string[], earlier: string[]): number {
  const unseen = new Set(hashes.map((each) => packed(each, 0)));
  for (const joined of earlier) {
    for (let at = 0; at < joined.length && unseen.size > 0; at += HASH_CHARS) {
      unseen.delete(packed(joined, at));
    }
  }
  return unseen.size;
}
