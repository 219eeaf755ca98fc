// Turns a tool call into a step.

import type { ToolCall } from "../events/events";
import { safeLine } from "../redaction/safe-line";
import { isSecretFile } from "../redaction/secret-files";
import { hash } from "../text/text";
import { type Action, describeAction } from "./action";
import { digestEdit } from "./edits";
import { showsError, showsRefusal } from "./error-text";
import { readMeasure } from "./measures";
import { readOutcome } from "./outcome";
import { countUnseen, fingerprints, outputLines } from "./output-lines";
import type { Step } from "./step";

export interface CallContext extends Pick<Step, "n" | "batch" | "at"> {
  /** The `prints` of recent steps. */
  seen: string[];
  goal: string;
  previous: Step | undefined;
}

const BACKGROUND = /^Command (?:running in|.{0,80}moved to the) background/;

export function readCall(call: ToolCall, { seen, goal, previous, ...position }: CallContext): Step {
  const action = describeAction(call);
  // A poll may be two calls: the sleep, then the look.
  action.waits ||= previous?.kind === "idle" && previous.waits && !action.changes;
  // Rewriting the to-do list twice running is not planning any more.
  if (previous?.tool === call.tool && /^(?:TodoWrite|update_plan)$/.test(call.tool)) action.kind = "idle";
  const output = call.output ?? "";
  const refused = call.output === null || showsRefusal(output);
  const lines = refused ? [] : outputLines(output);
  const kind = refused ? "refused" : BACKGROUND.test(output) ? "note" : action.kind;
  const flagged =
    !refused && (call.flagged || showsError(output) || (kind === "tool" && /^\W{0,4}error\b/i.test(output)));
  const outcome = readOutcome({ ...action, kind }, lines, flagged);
  const applied = !refused && !(kind === "edit" && flagged);
  const prints = kind === "edit" && applied ? [] : fingerprints(lines);
  const measured = kind === "run" ? readMeasure(lines, goal) : undefined;
  const secret = touchesSecrets(action);
  return {
    ...position,
    id: call.id.slice(0, 200),
    tool: safeLine(call.tool, 80),
    kind,
    label: safeLine(secret && action.file ? action.file : action.label, 160, action.file === action.label),
    excerpt: secret ? "" : safeLine(applied && action.edit ? action.edit.after : lines.slice(0, 20).join("\n"), 200),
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
