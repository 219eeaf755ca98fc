// How a call came out: passed, failed and with what, or neither as far as its output shows.

import { safeLine } from "../redaction/safe-line";
import { clip, hash } from "../text/text";
import type { Action } from "./action";
import { type Counts, isSummary, readCounts } from "./counts";
import { isGeneric, readFailureLines } from "./failure-lines";
import { essence } from "./output-lines";
import type { Failure, Step } from "./step";

// Quoted whole, it would leave no room for the message.
const LONG_PATH = /(?<![\w:/])\/[\w./@-]{40,}\//g;
const GAVE_UP = /\bstill (?:fails|failing|broken)\b|\b(?:could ?n[o']t|unable to) (?:fix|resolve)\b/i;
const UNFINISHED = /\b(?:pending|queued|in.progress|still running)\b/i;
const MAX_KEYS = 16;

export function readOutcome(
  action: Action,
  lines: string[],
  flagged: boolean,
): Pick<Step, "check" | "counts" | "failure" | "passed"> {
  // A file or log that mentions errors is no failure of the agent's, unless it is waiting on that log.
  const speaks = action.kind === "run" || action.waits;
  const gaveUp = action.kind === "delegate" && lines.slice(0, 5).find((line) => GAVE_UP.test(line));
  // No two reports use the same words, so they share one key.
  if (gaveUp) return { failure: failureOf(["gave up"], gaveUp, action) };
  if (!speaks) {
    const foundNothing = action.kind === "search" && lines.length === 0;
    return flagged && !foundNothing ? { failure: failureOf(lines.slice(0, 1), lines[0], action) } : {};
  }
  const summary = readCounts(lines);
  const check =
    action.check ?? (summary?.passed && action.kind === "run" && !/^g[hi]/.test(action.label) ? "test" : undefined);
  const counts = check && summary;
  const found = readFailureLines(lines, !flagged && counts?.failed === 0);
  // A filter that matches nothing exits 1, and so does many a status command while it has no verdict yet.
  const exited =
    flagged &&
    !(action.filtered && lines.length === 0) &&
    !(action.waits && lines.some((line) => UNFINISHED.test(line)));
  if (!exited && !found.failing && !counts?.failed) {
    const passed = check && (counts || !action.filtered || (check !== "test" && lines.length < 3));
    return { check, counts, passed: passed ? true : undefined };
  }
  if (found.specific.length > 0) {
    const failure = failureOf(found.specific, found.best, action, counts, action.inline && !flagged);
    return { check, counts, failure };
  }
  const summaryLine = counts?.failed
    ? lines.findLast((line) => isSummary(line) && /fail|error/i.test(line))
    : undefined;
  const last = summaryLine ? [summaryLine] : lines.filter((line) => !isGeneric(line)).slice(-3);
  return { check, counts, failure: failureOf(last, last.at(-1) ?? lines.at(-1), action, counts) };
}

function failureOf(
  lines: string[],
  best: string | undefined,
  action: Action,
  counts?: Counts,
  ownOnly = false,
): Failure {
  // "String to replace not found" in two files is two failures; with nothing printed, only the call tells them apart.
  const subject = lines.length === 0 || ownOnly ? action.identity : action.kind === "run" ? "" : (action.file ?? "");
  const hashes = new Set(
    (lines.length > 0 ? lines : [""]).map((line) =>
      hash(subject + (action.kind !== "tool" ? essence(line) : essence(line).replace(/\d+/g, "#"))),
    ),
  );
  // The smallest hashes are the same sample of any two long lists, whatever their order.
  const keys = [...hashes].sort((a, b) => a - b).slice(0, MAX_KEYS);
  return {
    keys,
    size: counts?.failed || lines.length || 1,
    line: clip(safeLine(best ?? "", 600).replace(LONG_PATH, "…/"), 200),
  };
}
