// The totals that test runners, compilers and linters print.
import { matches } from "../../text/text";

export interface Counts {
  failed: number;
  passed: number;
  skipped: number;
  /** What failed was files that did not load, and no test that ran. */
  unloaded?: true;
  /** Only a count of `tests` can be compared with another run's. The others are files or packages of tests, and errors. */
  unit: "tests" | "files" | "errors";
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
const HAS_NUMBER = /\d|no (?:offenses|issues)/;
// A test's own name or a quoted line of source may hold "3 errors" too.
const NOT_A_SUMMARY = /^(?:[✓✔√×✗✕●→>+-] |\d+ ?\||ok \d|# Subtest|PASS|FAILED \S+::)|["'`] ?\d| > /;

const COUNTS_FILES = /^Test (?:Files|Suites)\b/;
const RAN_NONE =
  /^(?:=+ )?no tests (?:ran|found|were found|executed)|^No test files found|^Ran 0 tests|\[no test(?:s to run| files)\]$|^(?:=+ )?\d+ deselected in /i;

/** Undefined if the lines hold no summary. Summaries nest (file, suite, run), so the largest of each kind counts. */
export function readCounts(lines: string[]): Counts | undefined {
  const summaries = lines.flatMap((line) => (line.length < 160 && MENTIONS_COUNT.test(line) ? countLine(line) : []));
  summaries.push(...goCounts(lines));
  // Python's unittest gives the total and the failures on lines of their own.
  const ran = Number(/^Ran (\d+) tests? in/m.exec(lines.slice(-8).join("\n"))?.[1] ?? 0);
  if (ran > 0 && (summaries.length > 0 || lines.includes("OK"))) summaries.push(NONE);
  const unit = (["tests", "files", "errors"] as const).find((unit) => summaries.some((each) => each.unit === unit));
  if (!unit) return lines.some((line) => line.length < 200 && RAN_NONE.test(line)) ? NONE : undefined;
  const most = (key: "failed" | "passed" | "skipped", among = summaries.filter((each) => each.unit === unit)) =>
    among.reduce((largest, counts) => Math.max(largest, counts[key]), 0);
  // A file that does not even load fails without any test failing.
  const failed =
    most("failed") ||
    most(
      "failed",
      summaries.filter((each) => ran > 0 || each.unit !== "errors"),
    );
  const skipped = most("skipped");
  const unloaded = (failed > most("failed") && ran === 0) || undefined;
  return { failed, passed: Math.max(most("passed"), ran - failed - skipped), skipped, unit, unloaded };
}

const NONE: Counts = { failed: 0, passed: 0, skipped: 0, unit: "tests" };

/** Go has no summary line, and names the tests that pass only if asked to. */
function goCounts(lines: string[]): Counts[] {
  const marked = lines.filter((line) => line.startsWith("--- ") || line.startsWith("ok"));
  const tally = (pattern: RegExp) => marked.filter((line) => pattern.test(line)).length;
  const [failed, passed, skipped] = [tally(/^--- FAIL: [^/]+$/), tally(/^--- PASS: [^/]+$/), tally(/^--- SKIP/)];
  if (passed > 0) return [{ failed, passed, skipped, unit: "tests" }];
  const packages = tally(/^ok\s+\S+\s+(?:\d|\(cached)(?!.*no tests to run)/);
  return failed + packages > 0 ? [{ failed, passed: packages, skipped, unit: "files" }] : [];
}

function countLine(line: string): Counts[] {
  if (!HAS_NUMBER.test(line) || NOT_A_SUMMARY.test(line)) return [];
  const plain = line.replace("expected failures=", "skipped=").replace(/\bno (?=offenses|issues)/, "0 ");
  const sums = [0, 0, 0, 0];
  const wordFirst = matches(plain, WORD_FIRST);
  const pairs = wordFirst.length
    ? wordFirst.map((match) => ({ number: match[5], words: match.slice(1, 5) }))
    : matches(plain, NUMBER_FIRST).map((match) => ({ number: match[1], words: match.slice(2, 6) }));
  for (const { number, words } of pairs) {
    const kind = words.findIndex(Boolean);
    sums[kind] = (sums[kind] ?? 0) + Number(number);
  }
  const [failed = 0, passed = 0, skipped = 0, total = 0] = sums;
  const outOf = Number(/failed out of (\d+)/.exec(line)?.[1] ?? total);
  if (pairs.length === 0) return [];
  let unit: Counts["unit"] =
    /pass|fail|example|skipped in /i.test(line) && !/ errors?\b.* warning|previous error/.test(line)
      ? "tests"
      : "errors";
  if (COUNTS_FILES.test(line)) unit = "files";
  return [{ failed, passed: Math.max(passed, outOf - failed - skipped), skipped, unit }];
}

export const isSummary = (line: string): boolean => line.length < 160 && countLine(line).length > 0;
