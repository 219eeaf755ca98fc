// How a call came out. The output has the first word, because most failing commands are piped and exit with 0.
import { hash } from "../../text/text";
import { type Check, checkOf } from "../input/checks";
import type { Intent } from "../input/intent";
import { baseName } from "../paths";
import type { Failure, Step } from "../step";
import { type Counts, isSummary, readCounts } from "./counts";
import { type ErrorLines, kindOfError, lastWords, readErrorLines } from "./errors";
import { hashError, normaliseError } from "./lines";

/** The line of its failure is not redacted yet. */
export type Reading = Pick<Step, "outcome" | "checks" | "counts" | "failure">;

export interface Result {
  lines: string[];
  flagged: boolean;
  /** The program had not ended, or the end of its output is missing. */
  partial: boolean;
  /** The checks of the run that this output comes from, if an earlier call started it. */
  checks?: Check[];
  /** The names, in lower case, of what the user expects to fail. An empty name stands for anything. */
  expected: string[];
}

const GAVE_UP = /\bstill (?:fails|failing|broken)\b|\b(?:could ?n[o']t|unable to) (?:fix|resolve)\b/i;
const UNFINISHED = /\b(?:pending|queued|in.progress|still running)\b/i;
const KILLED = /^(?:Error: )?(?:The )?(?:command|process|execution) timed out|timed out and (?:has been|was) killed/i;
const NO_FILE = /^\w+: .*No such file or directory$/;
const MAX_ERRORS = 16;

export function readOutcome(intent: Intent, result: Result): Reading {
  const { lines, flagged } = result;
  // A file or log that mentions errors is no failure of the agent's, unless it is waiting on that log.
  if (intent.kind === "run" || intent.waits) return readRun(intent, result);
  const gaveUp = intent.kind === "delegate" && lines.slice(0, 5).find((line) => GAVE_UP.test(line));
  // No two reports use the same words, so they share one hash.
  if (gaveUp) return { outcome: "failed", failure: failureOf(intent, { specific: ["gave up"], best: gaveUp }) };
  // A search that matches nothing exits with 1, and a pipe hides the exit code of a look at a file that is not there.
  const isMissing = intent.command !== undefined && lines.length === 1 && NO_FILE.test(lines[0] ?? "");
  if (!(flagged || isMissing) || (intent.kind === "search" && lines.length === 0)) return { outcome: "ok" };
  const said = intent.command
    ? lastWords(lines).best
    : lines.find((line) => /\w.* \w/.test(line) && !/^"status"/.test(line));
  const best = said ?? lines[0];
  return { outcome: "failed", failure: failureOf(intent, { specific: best ? [best] : [], best }) };
}

function readRun(intent: Intent, { lines, flagged, partial, checks: inherited, expected }: Result): Reading {
  const summary = readCounts(lines);
  const errors = readErrorLines(lines, !flagged && summary?.failed === 0 && summary.passed > 0);
  const checks = inherited ?? checksOf(intent, summary);
  const counts = checks.length > 0 ? summary : undefined;
  // A filter that matches nothing exits with 1, and so does many a status command while it has no verdict yet.
  const exited =
    flagged &&
    !(intent.filtered && lines.length === 0) &&
    !(intent.waits && lines.some((line) => UNFINISHED.test(line)));
  const ranNone = counts?.unit === "tests" && counts.failed + counts.passed === 0 && !errors.failing;

  if (ranNone || (!exited && !errors.failing && !counts?.failed)) {
    const [check] = checks;
    const hasTotals = counts !== undefined && (check?.kind !== "test" || counts.unit !== "errors");
    // Linters and compilers that find nothing say next to nothing, through any filter.
    const exitTells = !intent.logs?.length && (!intent.filtered || (check?.kind !== "test" && lines.length < 3));
    const passed = check && !partial && (hasTotals || (exitTells && !check.guessed));
    return { outcome: passed ? "ok" : "unknown", checks, counts };
  }
  const killed = flagged && [...lines.slice(0, 20), lines.at(-1) ?? ""].some((line) => KILLED.test(line));
  const failure = failureOf(intent, killed ? { specific: ["timed out"], best: "" } : telling(lines, errors, counts));
  if (counts?.failed) failure.size = counts.failed;
  if (killed) failure.kind = "timeout";
  const isExpected = (line: string) => expected.some((name) => line.toLowerCase().includes(name));
  if ((errors.tests.length > 0 ? errors.tests : [failure.line]).every(isExpected)) failure.expected = true;
  if (errors.isHeading && failure.line === errors.best) failure.heading = true;
  if (counts?.failed && counts.failed <= errors.tests.length && errors.tests.length <= MAX_ERRORS)
    failure.tests = errors.tests.map((line) => hashError(line));
  if (errors.verdict || counts?.failed) failure.verdict = true;
  const isTests = errors.tests.length > 0 || (counts !== undefined && counts.unit !== "errors" && counts.failed > 0);
  const suspects = checks.filter(({ kind }) => (kind === "test") === isTests);
  // As in `make && ./app`, with no word from the compiler.
  const isAfterCheck = !inherited && !failure.verdict && !endsInCheck(intent, checks);
  return { outcome: "failed", checks: isAfterCheck ? [] : suspects.length > 0 ? suspects : checks, counts, failure };
}

function endsInCheck({ runs = [], looksLast, logs = [] }: Intent, checks: Check[]): boolean {
  const last = runs.at(-1);
  return (
    (!looksLast || logs.length > 0) &&
    (runs.length === checks.length || (last !== undefined && checkOf(last) !== undefined))
  );
}

function telling(lines: string[], errors: ErrorLines, counts: Counts | undefined) {
  if (errors.specific.length > 0) return errors;
  const summary = counts?.failed ? lines.findLast((line) => isSummary(line) && /fail|error/i.test(line)) : undefined;
  return summary ? { specific: [], best: summary } : lastWords(lines);
}

/** Any command that prints a test runner's totals is a test run, unless it only shows a report of one. */
function checksOf({ runs = [] }: Intent, summary: Counts | undefined): Check[] {
  const named = runs.flatMap((run) => checkOf(run) ?? []);
  named.sort((a, b) => Number(b.kind === "test") - Number(a.kind === "test"));
  const ranTests = summary !== undefined && summary.unit !== "errors" && summary.passed > 0;
  if (!ranTests || named[0]?.kind === "test") return named;
  const runner = runs.findLast(({ words }) => !/^(?:git|gh|glab|curl|wget)$/.test(words[0] ?? ""));
  const tests = runner && checkOf(runner, "test");
  return tests ? [tests, ...named] : named;
}

function failureOf(intent: Intent, { specific, best = "" }: Pick<ErrorLines, "specific" | "best">): Failure {
  const kind = kindOfError(best);
  const missing = kind === "missing-file" ? missingFile(intent, best) : undefined;
  // An edit that does not apply to two files is two failures. With nothing printed, only the call tells them apart.
  const subject = intent.kind === "edit" || intent.kind === "read" ? (intent.edits[0]?.path ?? intent.files[0]) : "";
  const hashOf = (line: string) => hashError(intent.kind === "tool" ? afterLead(line) : line, subject);
  const hashes = new Set(missing ? [hash(missing)] : specific.map(hashOf));
  return {
    // The smallest hashes are the same sample of any two long lists, whatever their order.
    errors: [...hashes].sort((a, b) => a - b).slice(0, MAX_ERRORS),
    size: specific.length || 1,
    line: best,
    complaint: best ? hash(withoutNames(best)) : undefined,
    kind,
  };
}

/** Each tool has its own words for a missing file, so the file's name stands for the failure. */
function missingFile({ files, kind }: Intent, line: string): string | undefined {
  const quoted = /['"`]([^'"]{1,300}?)[/*]*['"](?:: .*| for reading.*| \(No such.*)?$|: (\S{1,300}): No such/.exec(
    line,
  );
  const path = quoted?.[1] ?? quoted?.[2] ?? (kind === "read" ? files[0] : undefined);
  return (
    path &&
    `missing ${path.split("/").length > 1 && /^(?:index|main|mod|__init__)\./.test(baseName(path)) ? path : baseName(path)}`
  );
}

/** "Error clicking: …" and "Error typing: …" are one failure, and so are two that differ by a count. */
const afterLead = (line: string) => line.replace(/^Error[\w ]{0,30}: /, "").replace(/\d+/g, "#");

const withoutNames = (line: string) => normaliseError(line).replace(/(['"`]).*?\1|\S*[\d/._]\S*/g, "#");
