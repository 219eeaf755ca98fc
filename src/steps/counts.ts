// The totals that test runners, compilers and linters print.

export interface Counts {
  failed: number;
  passed: number;
  skipped: number;
}

const FAILED = "fail(?:ed|ing|ures?)?|errors?|offenses?|issues?";
const PASSED = "pass(?:ed|ing)?";
const SKIPPED = "skip(?:ped|s)?|pending|ignored|xfailed|disabled";
const TOTAL = "examples?|runs|tests completed|tests run|^tests(?=:)|tests(?= \\||,)";
const WORD = `(?:(${FAILED})|(${PASSED})|(${SKIPPED})|(${TOTAL}))`;
// "2 failed", "1 tests failed", "3 previous errors"; or "Failed: 2", "failures=2", "# fail 2", "[  FAILED  ] 2 tests".
const NUMBER_FIRST = new RegExp(`(?<![\\w.:#/-])(\\d{1,6}) (?:tests? |previous )?${WORD}(?![\\w-]|: )`, "gi");
const WORD_FIRST = new RegExp(
  `(?:\\b|^[#ℹ] )${WORD}(?:: {0,8}|=| {1,3}\\] |(?<=^[#ℹ] \\w+) )(\\d{1,6})(?=\\.?$|[,;)]| tests?\\b)`,
  "gi",
);
const MENTIONS_COUNT = /fail|pass|error|skip|pending|offense|issue/i;
// A test's own name or a quoted line of source may hold "3 errors" too.
const NOT_A_SUMMARY = /^(?:[✓✔√×✗✕●→>+-] |\d+ ?\||ok \d|# Subtest|PASS|FAILED \S+::)|["'`] ?\d| > /;

/** Undefined if the lines hold no summary. Summaries nest (file, suite, run), so the largest of each kind counts. */
export function readCounts(lines: string[]): Counts | undefined {
  const found = lines.flatMap((line) => (line.length < 160 && MENTIONS_COUNT.test(line) ? countLine(line) : []));
  // Go and Python's unittest have no such line for a run that passed.
  const tally = (pattern: RegExp) => lines.filter((line) => pattern.test(line)).length;
  const go = {
    failed: tally(/^--- FAIL: [^/]+$/),
    passed: tally(/^ok\s+\S+\s+(?:\d|\(cached)|^--- PASS/),
    skipped: tally(/^--- SKIP/),
  };
  if (go.failed + go.passed > 0) found.push(go);
  const ran = Number(/^Ran (\d+) tests? in/m.exec(lines.slice(-8).join("\n"))?.[1] ?? 0);
  if (found.length === 0 && !(ran && lines.includes("OK"))) return undefined;
  const most = (key: keyof Counts) => found.reduce((largest, counts) => Math.max(largest, counts[key]), 0);
  const [failed, skipped] = [most("failed"), most("skipped")];
  return { failed, passed: Math.max(most("passed"), ran - failed - skipped), skipped };
}

function countLine(line: string): Counts[] {
  if (NOT_A_SUMMARY.test(line)) return [];
  const plain = line.replace("expected failures=", "skipped=").replace(/\bno (?=offenses|issues)/, "0 ");
  const sums = [0, 0, 0, 0];
  const wordFirst = [...plain.matchAll(WORD_FIRST)];
  const pairs = wordFirst.length
    ? wordFirst.map((match) => ({ number: match[5], words: match.slice(1, 5) }))
    : [...plain.matchAll(NUMBER_FIRST)].map((match) => ({ number: match[1], words: match.slice(2, 6) }));
  for (const { number, words } of pairs) {
    const kind = words.findIndex(Boolean);
    sums[kind] = (sums[kind] ?? 0) + Number(number);
  }
  const [failed = 0, passed = 0, skipped = 0, total = 0] = sums;
  const outOf = Number(/failed out of (\d+)/.exec(line)?.[1] ?? total);
  return pairs.length > 0 ? [{ failed, passed: Math.max(passed, outOf - failed - skipped), skipped }] : [];
}

export const isSummary = (line: string): boolean => line.length < 160 && countLine(line).length > 0;
