// Turns a tool call into a step.
import type { ToolCall } from "../events/events";
import { withoutPrivate } from "../redaction/private";
import { safeLine } from "../redaction/safe-line";
import { isSecretFile } from "../redaction/secret-files";
import { printsSecrets, showsSecret } from "../redaction/secret-sources";
import { clipMiddle, hash, stems } from "../text/text";
import { admitsFailure, claimsIn } from "./claims";
import { mayCheck } from "./input/checks";
import { digestEdit } from "./input/edits";
import type { Intent } from "./input/intent";
import { readIntent } from "./input/tools";
import { filesNamed, reassures } from "./output/errors";
import { countUnseen, hashLines, outputLines } from "./output/lines";
import { readOutcome } from "./output/outcome";
import { readScore } from "./output/scores";
import { isByproduct, resolvePath } from "./paths";
import type { Step } from "./step";

export interface CallContext extends Pick<Step, "n" | "batch" | "at"> {
  /** The shell's folder before the call, and after it. They differ only if the client keeps a `cd`. */
  folders: { before: string; after: string };
  /** The steps before it, oldest first. */
  earlier: Step[];
  goal?: { text: string; expected: string[] };
  /** What `readIntent` made of the call in the later folder, if the caller has asked already. It may be changed. */
  intent?: Intent;
}

/** How far back a line counts as already seen. */
export const REMEMBERED_STEPS = 30;
const MAX_FILES = 10;
const MAX_EDITS = 30;
// Quoted whole, it would leave no room for the message.
const LONG_PATH = /(?<![\w:/])\/[\w./@-]{40,}\//g;
const LONG_WORD = /\S{80,}/g;
const STILL_RUNNING =
  /^(?:.*\n){0,2}?.{0,100}?(?:running (?:in background )?with (?:session )?ID:?|background \(?with ID:|still running \(session) ([\w-]+)(?:.{0,60}? (\/\S+\.output))?|<status>running</;

export function readCall(call: ToolCall, { n, batch, at, folders, earlier, goal, intent: known }: CallContext): Step {
  const moves = folders.before !== folders.after && /\b(?:cd|pushd|Set-Location) /.test(JSON.stringify(call.input));
  const intent = moves ? readIntent(call, folders.before) : (known ?? readIntent(call, folders.after));
  const secret = isSecret(intent);
  const step: Step = {
    n,
    batch,
    at,
    id: call.id.slice(0, 200),
    tool: /^[\w-]{1,80}$/.test(call.tool) ? call.tool : safeLine(call.tool, 80),
    kind: intent.kind,
    outcome: call.status === "refused" ? "refused" : "unknown",
    label: labelOf(intent),
    call: hash(intent.identity),
    action: hash(intent.action),
    folder: intent.folder && safePath(intent.folder),
    result: 0,
    lines: 0,
    fresh: 0,
  };
  if (call.status === "refused") return step;
  // It says nothing about the work, and nobody decided against it.
  if (call.status === "interrupted") return { ...step, kind: "note" };

  const previous = earlier.at(-1);
  // Rewriting the to-do list twice running is not planning any more.
  if (previous?.tool === call.tool && /todo|update_?plan/i.test(call.tool)) step.kind = "idle";
  // A poll may be two calls: the sleep, then the look.
  if (previous?.kind === "wait" && previous.lines === 0 && intent.edits.length === 0) intent.waits = true;
  const source = runBehind(intent, earlier);
  if (source) {
    const { label, call, action, folder } = source;
    Object.assign(step, { kind: "run", label, call, action, folder });
    Object.assign(intent, { kind: "run", filtered: intent.job === undefined });
  }

  if (call.exitHidden) intent.filtered = true;

  const job = intent.kind === "run" ? STILL_RUNNING.exec(call.output.slice(0, 600)) : null;
  const lines = outputLines(job ? call.output.replace(/^Command .*background.*/, "") : call.output);
  const running = job !== null || intent.detached === true;
  const flagged =
    call.status === "failed" ||
    (intent.kind === "tool" && lines.length === 1 && /^\W{0,4}\w*error\b/i.test(lines[0] ?? ""));
  const partial = running || call.cutOff === true;
  const { outcome, checks, counts, failure } = readOutcome(intent, {
    lines,
    flagged,
    partial,
    expected: goal?.expected ?? [],
    checks: source && (source.checks ?? []),
  });
  const applied = !(intent.kind === "edit" && failure);
  // When a time is all that a program prints, the time is its answer.
  const isTiming = intent.kind === "run" && outcome === "unknown" && lines.length <= 2 && !intent.waits;
  const hashes = intent.kind === "edit" && applied ? [] : hashLines(lines, isTiming);
  const seen = earlier.slice(-REMEMBERED_STEPS).map(({ lineHashes = "" }) => lineHashes);
  const edits = applied ? intent.edits.filter(({ path }) => !isByproduct(path)).slice(0, MAX_EDITS) : [];
  const named = intent.kind === "run" ? filesNamed(lines).map((path) => resolvePath(step.folder ?? "", path)) : [];
  const files = [
    ...new Set([...intent.files.slice(0, 4), ...(applied ? [] : intent.edits.map(({ path }) => path)), ...named]),
  ];
  const handles = [...(intent.logs ?? []), job?.[1], job?.[2]].filter((handle) => handle !== undefined);
  const score = intent.kind === "run" && !secret ? readScore(lines, goal?.text ?? "") : undefined;
  const changes = edits.length > 0 || intent.rewrites || (intent.installs && !failure) || intent.kind === "delegate";

  // One literal with every field: merged objects become hash tables in V8, which slows each later look at a step.
  return {
    n,
    batch,
    at,
    id: step.id,
    tool: step.tool,
    kind: step.kind,
    outcome,
    label: step.label,
    call: step.call,
    action: step.action,
    folder: step.folder,
    origin: source?.n,
    text: edits[0]?.after && !secret ? safeLine(edits[0].after, 160) : undefined,
    files: orNone(files.slice(0, MAX_FILES).map(safePath)),
    terms: intent.query === undefined ? undefined : stems(intent.query.slice(0, 200)).map(hash),
    edits: orNone(
      edits.map((edit) =>
        digestEdit({ ...edit, path: safePath(edit.path), movedTo: edit.movedTo && safePath(edit.movedTo) }),
      ),
    ),
    checks: orNone(checks?.map((check) => ({ ...check, folder: safePath(check.folder) }))),
    result: hash(hashes.join("")),
    lines: hashes.length,
    fresh: countUnseen(hashes, seen),
    lineHashes: hashes.join("") || undefined,
    failure: failure && { ...failure, line: secret ? "" : quotable(failure.line) },
    counts,
    score: score && { ...score, text: safeLine(score.text, 60) },
    handles: source ? undefined : orNone(handles.map(hash)),
    running: running || undefined,
    cutOff: call.cutOff || undefined,
    flagged: flagged || undefined,
    changes: changes || undefined,
    editsLast: intent.editsLast || undefined,
    waits: (intent.waits && !source) || undefined,
    commits: intent.commits,
    reassures: (outcome === "unknown" && reassures(lines)) || undefined,
    mayCheck:
      (!checks?.some(({ kind }) => kind === "test") && mayCheck(intent, call.tool, failure !== undefined)) || undefined,
    claimsTests: (intent.commits && claimsTests(intent.label)) || undefined,
  };
}

/** The start of a call's output, fit to quote. It is worked out only when a steer needs it, and is not kept. */
export function outputSample(call: ToolCall): string {
  const intent = readIntent(call, "");
  if (isSecret(intent)) return "";
  // Some terminals echo the command.
  const lines = outputLines(call.output).filter((line) => line !== intent.command?.trim() && /[\p{L}\d]/u.test(line));
  return lines.length <= 3 ? quotable(lines.join(" ")) : "";
}

const claimsTests = (message: string) =>
  !admitsFailure(message) && claimsIn(message).some(({ kind }) => kind === "test");

const orNone = <T>(items: T[] | undefined) => (items?.length ? items : undefined);

const safePath = (path: string) => safeLine(path, 300, true);

const quotable = (line: string) =>
  showsSecret(line)
    ? ""
    : clipMiddle(
        safeLine(line, 600)
          .replace(LONG_PATH, "…/")
          .replace(LONG_WORD, (word) => clipMiddle(word, 60)),
        200,
      );

function isSecret({ command, files, edits }: Intent): boolean {
  if (command !== undefined) return printsSecrets(command);
  return [...files, ...edits.map(({ path }) => path)].some((path) => isSecretFile(path.slice(-200)));
}

function labelOf({ label, command = "", edits, files }: Intent): string {
  // The label is only some parts of the command, and may lack the tag that makes them private.
  if (withoutPrivate(command) !== command) return safeLine(command, 160);
  const secretFile = edits.find(({ path }) => isSecretFile(path.slice(-200)));
  // The command holds what it writes there.
  if (secretFile) return safeLine(secretFile.path, 160, true);
  return safeLine(label, 160, label === (edits[0]?.path ?? files[0]));
}

/** The run whose output this call fetches, from a background job or from the log that the run wrote. */
function runBehind({ kind, job, files }: Intent, earlier: Step[]): Step | undefined {
  if (kind !== "wait" && kind !== "read" && kind !== "search") return undefined;
  const wanted = (job === undefined ? files : [job]).map(hash);
  return earlier.findLast(({ handles }) => handles?.some((handle) => wanted.includes(handle)));
}
