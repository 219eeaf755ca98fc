// What an edit did to its file, in a form that shows when a later edit takes it back.
import { hash } from "./text";

const MAX_CHARS = 100_000;
const COMMENT = /^(?:\/\/|\/?\*|# ).*| (?:\/\/|#) .*/;
const SWITCHES_OFF =
  /\b(?:it|test|describe|context)\.skip\b|\bx(?:it|test|describe)[ (]|mark\.(?:skip|xfail)\b|\b(?:unittest|pytest)\.skip\b|\bt\.Skip(?:f|Now)?\(|#\[ignore|@(?:Disabled|Ignore)\b|\[Ignore\b|\bSkip ?= ?"|\bskip: true|^skip\b ?["'(]|\bDISABLED_|GTEST_SKIP/;

export interface EditDigest {
  /** Hashes of the lines of code that went and came; 0 for none. */
  removed: number;
  added: number;
  /** How many more tests are switched off than before. */
  skips: number;
}

export function digestEdit({ before, after }: { before: string; after: string }): EditDigest {
  const [old, next] = [codeLines(before), codeLines(after)];
  const only = (lines: string[], others: string[]) => {
    const shared = new Set(others);
    const own = lines.filter((line) => !shared.has(line));
    return own.length > 0 ? hash(own.join("\n")) : 0;
  };
  const skips = (lines: string[]) => lines.filter((line) => SWITCHES_OFF.test(line)).length;
  return { removed: only(old, next), added: only(next, old), skips: skips(next) - skips(old) };
}

const codeLines = (text: string): string[] =>
  text
    .slice(0, MAX_CHARS)
    .split("\n")
    .map((line) => line.trim().replace(COMMENT, ""))
    .filter(Boolean);
