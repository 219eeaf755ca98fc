// Turns a tool call into a step.
import { type Action, describeAction } from "./action";
import { type Counts, isSummary, readCounts } from "./counts";
import { digestEdit } from "./edits";
import { showsError, showsRefusal } from "./error-text";
import type { ToolCall } from "./events";
import { isGeneric, readFailureLines } from "./failure-lines";
import { readMeasure } from "./measures";
import { countUnseen, essence, fingerprints, outputLines } from "./output-lines";
import { safeLine } from "./safe-line";
import { isSecretFile } from "./secrets/files";
import type { Failure, Step } from "./step";
import { clip, hash } from "./text";

export interface CallContext extends Pick<Step, "n" | "batch" | "at"> {
  /** The `prints` of recent steps. */
  seen: string[];
  goal: string;
  previous: Step | undefined;
}

const BACKGROUND = /^Command (?:running in|.{0,80}moved to the) background/;
// Quoted whole, it would leave no room for the message.
const LONG_PATH = /(?<![\w:/])\/[\w./@-]{40,}\//g;
const MAX_KEYS = 16;

export function readCall(call: ToolCall, { seen, goal, previous, ...position }: CallContext): Step {
  const action = describeAction(call);
  // A poll may be two calls: the sleep, then the look.
  action.waits ||= previous?.kind === "idle" && previous.waits && !action.changes;
  const output = call.output ?? "";
  const refused = call.output === null || showsRefusal(output);
  const lines = refused ? [] : outputLines(output);
  const kind = refused ? "refused" : BACKGROUND.test(output) ? "note" : action.kind;
  const flagged =
    !refused && (call.flagged || showsError(output) || (kind === "tool" && /^\W{0,4}error\b/i.test(output)));
  const outcome = readOutcome({ ...action, kind }, lines, flagged);
  const applied = !refused && !(kind === "edit" && flagged);
  const prints = kind === "edit" && applied ? [] : fingerprints(lines);
  const measured = kind === "run" && !outcome.failure ? readMeasure(lines, goal) : undefined;
  return {
    ...position,
    id: call.id.slice(0, 200),
    tool: safeLine(call.tool, 80),
    kind,
    label: safeLine(action.label, 160, action.file === action.label),
    excerpt: touchesSecrets(action)
      ? ""
      : safeLine(applied && action.edit ? action.edit.after : lines.slice(0, 20).join("\n"), 200),
    call: hash(action.identity),
    result: hash(prints.join("")),
    lines: prints.length,
    fresh: countUnseen(prints, seen),
    prints: prints.join("") || undefined,
    file: action.file && safeLine(action.file, 160, true),
    query: action.query && safeLine(action.query, 120),
    ...outcome,
    measure: measured && { ...measured, text: safeLine(measured.text, 60) },
    edit: applied && action.edit ? digestEdit(action.edit, action.file) : undefined,
    flagged: flagged || undefined,
    changes: (applied && (action.changes || (action.installs && !outcome.failure))) || undefined,
    waits: action.waits || undefined,
  };
}

const touchesSecrets = ({ kind, label, file }: Action) =>
  kind !== "run" &&
  (file ? [file] : label.split(/[ ;]/, 12)).some((path) => isSecretFile(path.slice(-200).replaceAll("\\", "/")));

function readOutcome(
  action: Action,
  lines: string[],
  flagged: boolean,
): Pick<Step, "check" | "counts" | "failure" | "passed"> {
  // A file or log that mentions errors is no failure of the agent's, unless it is waiting on that log.
  const speaks = action.kind === "run" || action.waits;
  if (!speaks) {
    const foundNothing = action.kind === "search" && lines.length === 0;
    return flagged && !foundNothing ? { failure: failureOf(lines.slice(0, 1), lines[0], action) } : {};
  }
  const summary = readCounts(lines);
  const check =
    action.check ?? (summary?.passed && action.kind === "run" && !/^g[hi]/.test(action.label) ? "test" : undefined);
  const counts = check && summary;
  const found = readFailureLines(lines, !flagged && counts?.failed === 0);
  // A filter that matches nothing exits 1, and says nothing about the command before it.
  const exited = flagged && !(action.filtered && lines.length === 0);
  if (!exited && !found.failing && !counts?.failed) {
    const passed = check && (counts || !action.filtered || (check !== "test" && lines.length < 3));
    return { check, counts, passed: passed ? true : undefined };
  }
  if (found.specific.length > 0)
    return { check, counts, failure: failureOf(found.specific, found.best, action, counts, action.inline && !flagged) };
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
