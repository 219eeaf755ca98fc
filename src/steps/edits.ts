// What an edit did to its file, in a form that shows when a later edit takes it back.
import { hash } from "../text/text";

const MAX_CHARS = 100_000;
const COMMENT = /^(?:\/\/|\/?\*|# ).*| (?:\/\/|#) .*/;
const EXACT = /\.to(?:Be|Equal|StrictEqual)\(|assert\w*Equal|^assert .*==/;
const LAX = /\.toBe(?:Defined|Truthy)\(|assert\w*NotN(?:one|ull)|is not None$/;
const SUPPRESSES =
  /@ts-(?:ignore|nocheck|expect-error)|eslint-disable|biome-ignore|# ?(?:noqa|type: ignore|pylint: disable|rubocop:disable)|\/\/ ?nolint/;
const PRINTS =
  /\b(?:e?print(?:f|ln)?!?|F?[Pp]rint(?:f|ln)|console\.\w+|[Ll]og(?:ger)?\.(?:[Dd]ebug|[Ii]nfo)|Logf?|dbg!|WriteLine)\(|^(?:puts|pp?) /;
const SWITCHES_OFF =
  /\b(?:it|test|describe|context)\.skip\b|\bx(?:it|test|describe)[ (]|mark\.(?:skip|xfail)\b|\b(?:unittest|pytest)\.skip\b|\bt\.Skip(?:f|Now)?\(|#\[ignore|@(?:Disabled|Ignore)\b|\[Ignore\b|\bSkip ?= ?"|\bskip: true|^skip\b ?["'(]|\bDISABLED_|GTEST_SKIP|expect\(true\)|\bassert ?\(?[Tt]rue\)?;?$/;

export const isProseFile = (path: string): boolean => /\.(?:mdx?|rst|txt)$/.test(path);

export interface EditDigest {
  /** Hashes of the lines of code that went and came; 0 for none. */
  removed: number;
  added: number;
  /** How many more tests are switched off than before. */
  skips: number;
  /** It only adds output, to observe rather than to fix. */
  probe: boolean;
  /** It only tells a compiler or linter to look away. */
  suppresses: boolean;
}

export function digestEdit({ before, after }: { before: string; after: string }, file = ""): EditDigest {
  const [old, next] = [codeLines(before), codeLines(after)];
  const [removed, added] = [without(old, next), without(next, old)];
  const probe =
    added.length > 0 &&
    added.filter((line) => PRINTS.test(line)).length * 2 >= added.length &&
    removed.length <= 20 &&
    removed.every((line) => PRINTS.test(line) || added.some((longer) => longer.includes(line)));
  const weakens =
    removed.length > 0 &&
    removed.every((line) => EXACT.test(line)) &&
    added.length > 0 &&
    added.every((line) => LAX.test(line));
  const skips = (lines: string[]) => lines.filter((line) => SWITCHES_OFF.test(line)).length;
  return {
    removed: hashOf(removed),
    added: hashOf(added),
    skips: isProseFile(file) ? 0 : skips(next) - skips(old) + Number(weakens),
    suppresses:
      removed.length + added.length === 0 &&
      SUPPRESSES.test(after.slice(0, MAX_CHARS)) &&
      !SUPPRESSES.test(before.slice(0, MAX_CHARS)),
    probe,
  };
}

const hashOf = (lines: string[]) => (lines.length > 0 ? hash(lines.join("\n")) : 0);

function without(lines: string[], others: string[]): string[] {
  const shared = new Set(others);
  return lines.filter((line) => !shared.has(line));
}

const codeLines = (text: string): string[] =>
  text
    .slice(0, MAX_CHARS)
    .split("\n")
    .map((line) => line.trim().replace(COMMENT, ""))
    .filter(Boolean);
