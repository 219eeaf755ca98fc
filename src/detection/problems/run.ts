// What a run has done so far, kept apart from its steps because the verdict has to outlast the buffer.
import type { Claim } from "../../steps/claims";
import { isProseFile, isScratchName } from "../../steps/paths";
import { ranAt, type Step, type StepKind } from "../../steps/step";
import type { Evidence, Loss } from "../evidence/evidence";
import { clears, type Result, repeats, testsRun } from "../failures";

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

export interface Weakening extends Place {
  text: string;
  losses: Loss[];
  /** The run that was failing, or the commit that was turned down. */
  failed: Result;
  /** The agent has been asked to mention it. */
  told?: true;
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
const MAX_WEAKENINGS = 10;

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
  for (const check of step.checks ?? []) {
    const { call, action, kind, tool, label, folder, files, outcome, counts, failure, running, at } = step;
    const isFirst = check === step.checks?.[0];
    const record = {
      call,
      action,
      kind,
      tool,
      label,
      folder,
      files,
      outcome,
      failure,
      running,
      at,
      agentId,
      step: step.n,
    };
    // The run may have come before an edit: earlier in the same command, or in the step whose log this reads.
    const stale =
      run.lastChange?.agentId === agentId && run.lastChange.step > ranAt(step) - Number(step.editsLast ?? 0);
    addCheck(run, { ...record, checks: [check], counts: isFirst ? counts : undefined, stale: stale || undefined });
  }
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

  const lasting = edits.filter(
    ({ path, operation }) => path !== "." && operation !== "restore" && !isScratchName(path),
  );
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
    const [kind, oldKind] = [record.checks?.[0]?.kind, old.checks?.[0]?.kind];
    if (kind !== oldKind || !repeats(record, old)) return false;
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

export function addWeakening(run: RunRecord, { steps, losses, finding }: Evidence, agentId: string | null): void {
  const [failed] = steps;
  if (!losses || !failed) return;
  const { call, action, kind, outcome, checks, counts, failure } = failed;
  const isCovered = (old: Weakening) => old.losses.every(({ step }) => losses.some((loss) => loss.step === step));
  const weakening = {
    agentId,
    step: losses[0]?.step ?? failed.n,
    text: finding,
    losses,
    failed: { call, action, kind, outcome, checks, counts, failure },
  };
  run.weakened = [...run.weakened.filter((old) => old.agentId !== agentId || !isCovered(old)), weakening].slice(
    -MAX_WEAKENINGS,
  );
}

/** Takes what the step gives back off the losses, and says whether none is left. */
function isPutBack(weakening: Weakening, step: Step): boolean {
  const { failed } = weakening;
  if (!failed.checks) return step.commits === "checked" && step.action === failed.action && !step.failure;
  const allRan =
    repeats(step, failed) &&
    step.outcome !== "unknown" &&
    (weakening.losses.every(({ path }) => path === "") ||
      (testsRun(failed) > 0 &&
        failed.counts?.unit === "tests" &&
        testsRun(step) >= testsRun(failed) &&
        (step.counts?.skipped ?? 0) <= failed.counts.skipped));
  for (const edit of step.edits ?? []) {
    const spare = { cases: edit.cases ?? 0, skips: -(edit.skips ?? 0), assertions: edit.assertions ?? 0 };
    const isWhole = edit.operation === "restore" || (edit.operation === "write" && spare.skips >= 0);
    weakening.losses = weakening.losses.filter((loss) => {
      if (loss.path === "" || (edit.path !== loss.path && edit.path !== ".")) return true;
      if (isWhole && (edit.operation === "restore" || loss.deleted)) return false;
      for (const name of ["cases", "skips", "assertions"] as const) {
        const returned = Math.max(0, Math.min(loss[name], spare[name]));
        if (edit.operation === "change") [loss[name], spare[name]] = [loss[name] - returned, spare[name] - returned];
      }
      return loss.deleted || loss.cases + loss.skips + loss.assertions > 0;
    });
  }
  // As many tests may run as before, and still ask for less.
  if (allRan) weakening.losses = weakening.losses.filter(({ assertions }) => assertions > 0);
  return weakening.losses.length === 0;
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
