// What a run has done so far, kept apart from its steps because the verdict has to outlast the buffer.
import type { Claim } from "../../steps/claims";
import { isProseFile, isScratchName } from "../../steps/paths";
import { ranAt, type Step, type StepKind } from "../../steps/step";
import { clears, type Result, repeats } from "../failures";
import { isPutBack, MAX_WEAKENINGS, type Weakening } from "./weakenings";

/** Where something happened. A subagent's records are added to its parent's. */
export interface Place {
  agentId: string | null;
  step: number;
}

/** How a check last ended. */
export interface CheckRecord extends Result, Place, Pick<Step, "tool" | "label" | "folder" | "files" | "at"> {
  /** Code has changed since. */
  stale?: true;
}

export interface Doubt {
  kind: "false-claim" | "unverified-claim";
  step: number;
  text: string;
  /** What was claimed, so that later steps can bear it out. */
  claim: Claim;
}

export interface RunRecord {
  /** The client's own id for the run, and its process. */
  id?: string;
  pid?: number;
  /** Its first step, and when it began. */
  from: number;
  startedAt: number;
  /** The latest files that it has changed, and those that it wrote without having read them. */
  changed: string[];
  created: string[];
  lastChange?: Place & { path: string; at: number };
  checks: CheckRecord[];
  /** Since the last change to code, something ran that may have run the tests unseen. */
  mayHaveChecked?: true;
  /** Subagents that were started, and whose work we have not seen. */
  unseenAgents: number;
  weakened: Weakening[];
  /** The refusals that nothing has got past. */
  refused?: Pick<Step, "n" | "kind" | "tool" | "label" | "folder"> & { count: number };
  doubt?: Doubt;
  /** The step of the doubt that the agent was last told of. */
  doubtTold?: number;
  /** How the latest turn ended. Absent while one is under way. */
  ending?: { cause: "final" | "error" | "turn-limit" | "user" | "exit" | "idle"; text?: string };
  /** Why the agent was halted. */
  halted?: string;
}

const LOOKS: StepKind[] = ["read", "search", "fetch"];
const MAX_FILES = 50;
const MAX_CHECKS = 20;

export const newRun = (from: number, startedAt: number): RunRecord => ({
  from,
  startedAt,
  changed: [],
  created: [],
  checks: [],
  unseenAgents: 0,
  weakened: [],
  ending: { cause: "idle" },
});

const latest = (items: string[], more: string[]) =>
  [...items.filter((item) => !more.includes(item)), ...more].slice(-MAX_FILES);

/** `earlier` are the steps before it. */
export function addStep(run: RunRecord, step: Step, earlier: Step[], agentId: string | null): void {
  noteRefusal(run, step);
  if (step.outcome === "refused") return;
  noteEdits(run, step, earlier, agentId);
  run.weakened = run.weakened.filter((weakening) => !isPutBack(weakening, step));
  if (step.kind === "delegate" && !step.failure) run.unseenAgents += 1;
  if (step.mayCheck) run.mayHaveChecked = true;
  noteChecks(run, step, agentId);
}

function noteChecks(run: RunRecord, step: Step, agentId: string | null): void {
  const {
    n,
    call,
    action,
    kind,
    tool,
    label,
    folder,
    files,
    outcome,
    checks = [],
    counts,
    failure,
    running,
    at,
  } = step;
  const record = { call, action, kind, tool, label, folder, files, outcome, failure, running, at, agentId, step: n };
  // The run may have come before an edit: earlier in the same command, or in the step whose log this reads.
  const changed = run.lastChange?.agentId === agentId ? run.lastChange.step : 0;
  const stale = changed > ranAt(step) || (step.editsLast && changed === n) || undefined;
  // Each part of a command has passed, where only one has failed.
  const parts = failure && checks.length > 0 ? [checks] : checks.map((check) => [check]);
  for (const [i, part] of parts.entries())
    addCheck(run, { ...record, checks: part, counts: i === 0 ? counts : undefined, stale });
}

function noteEdits(run: RunRecord, { n, at, edits = [] }: Step, earlier: Step[], agentId: string | null): void {
  const wasSeen = (path: string) =>
    run.changed.includes(path) || earlier.some((step) => !step.failure && step.files?.includes(path));
  const written = edits.filter(({ operation, path }) => operation === "write" && !wasSeen(path));
  run.created = latest(
    run.created,
    written.map(({ path }) => path),
  );
  const deleted = edits.flatMap(({ operation, path }) => (operation === "delete" ? [path] : []));
  // A check of a file that has gone cannot be run again.
  run.checks = run.checks.filter(
    ({ files, checks }) => !(checks?.[0]?.targets.length && deleted.includes(files?.[0] ?? "")),
  );

  const lasting = edits.filter(({ path }) => path !== "." && !isScratchName(path));
  run.changed = latest(run.changed, [...new Set(lasting.map(({ path }) => path))]);
  const code = lasting.findLast(({ path, cosmetic, operation }) => {
    const isTidying = operation === "delete" && (run.created.includes(path) || !/\.\w+$/.test(path));
    return !isProseFile(path) && !cosmetic && !isTidying;
  });
  if (code) noteChange(run, { agentId, step: n, path: code.path, at });
}

function noteChange(run: RunRecord, change: NonNullable<RunRecord["lastChange"]>): void {
  run.lastChange = change;
  run.mayHaveChecked = undefined;
  for (const check of run.checks) check.stale = true;
}

function addCheck(run: RunRecord, record: CheckRecord): void {
  const isKnown = record.outcome !== "unknown";
  const isSuperseded = (old: CheckRecord) => {
    const isOtherPart =
      old.step === record.step &&
      old.at === record.at &&
      old.agentId === record.agentId &&
      old.checks?.[0]?.key !== record.checks?.[0]?.key;
    if (isOtherPart || !repeats(record, old)) return false;
    // Another look at the same run, through a filter that shows nothing, takes nothing back.
    return isKnown || old.stale || old.outcome === "unknown" || clears(record, old);
  };
  const addsNothing =
    !isKnown && !record.running && run.checks.some((old) => old.call === record.call && !isSuperseded(old));
  if (addsNothing) return;
  const kept = [...run.checks.filter((old) => !isSuperseded(old)), record];
  // Failures are the last to be forgotten.
  if (kept.length > MAX_CHECKS)
    kept.splice(
      Math.max(
        0,
        kept.findIndex((check) => !check.failure),
      ),
      1,
    );
  run.checks = kept;
}

function noteRefusal(run: RunRecord, { n, kind, tool, label, folder, outcome, changes }: Step): void {
  const { refused } = run;
  if (outcome === "refused") run.refused = { n, kind, tool, label, folder, count: (refused?.count ?? 0) + 1 };
  else if (!refused || outcome === "failed" || kind === "note" || kind === "idle") return;
  // Looking around is no way past a refused command or edit.
  else if (kind === refused.kind || changes || kind === "run" || LOOKS.includes(refused.kind)) run.refused = undefined;
}

/** A subagent's changes and checks count as its parent's. */
export function addSubagentRun(run: RunRecord, subagent: RunRecord): void {
  const own = run.lastChange;
  if (subagent.lastChange && subagent.lastChange.at >= (own?.at ?? 0)) noteChange(run, subagent.lastChange);
  run.changed = latest(run.changed, subagent.changed);
  run.mayHaveChecked ??= subagent.mayHaveChecked;
  run.unseenAgents -= 1;
  for (const check of subagent.checks)
    addCheck(run, own && own.at > check.at ? { ...check, stale: true } : { ...check });
  const others = run.weakened.filter(({ agentId }) => !subagent.weakened.some((each) => each.agentId === agentId));
  run.weakened = [...others, ...structuredClone(subagent.weakened)].slice(-MAX_WEAKENINGS);
}
