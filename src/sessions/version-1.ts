// Reads a session file that release 0.1.0 wrote.
import type { Episode } from "../detection/episodes";
import { newGoal } from "../detection/goal";
import { addStep, newRun } from "../detection/problems/run";
import type { RecordedStep, Trajectory } from "../monitor/trajectory";
import { safeLine } from "../redaction/safe-line";
import type { EvidenceKind } from "../settings/evidence-kinds";
import type { CheckKind } from "../steps/input/checks";
import { hashError } from "../steps/output/lines";
import type { FailedStep, StepKind } from "../steps/step";

interface OldStep extends Omit<RecordedStep, "kind" | "failure" | "counts"> {
  kind: StepKind | "refused";
  excerpt: string;
  prints?: string;
  file?: string;
  query?: string;
  check?: CheckKind;
  passed?: true;
  failure?: { size: number; line: string };
  counts?: { failed: number; passed: number; skipped: number };
  measure?: RecordedStep["score"];
  edit?: { removed: number; added: number };
}

interface OldTrajectory extends Omit<Trajectory, "steps" | "episodes" | "inbox"> {
  steps: OldStep[];
  episodes: (Omit<Episode, "kind" | "failing"> & { rule: string; failing?: OldStep })[];
  inbox: string[];
  stopped?: boolean;
  claim?: { step: number; finding: string };
  claimTold?: number;
  halted?: string;
}

const KINDS: Record<string, EvidenceKind> = {
  "silenced-checks": "weakened-tests",
  "false-green": "false-commit",
  revert: "reverted-edit",
  plateau: "no-progress",
  "flat-measure": "no-progress",
  "growing-failures": "no-progress",
  "nothing-new": "nothing-new",
  rerun: "nothing-new",
  "empty-searches": "nothing-new",
  "endless-wait": "nothing-new",
  drift: "drift",
  geometry: "geometry",
};

export function fromVersion1(fields: object): Trajectory {
  const { stopped, claim, claimTold, halted, ...old } = fields as OldTrajectory;
  const stepOf = (step: OldStep) => convertStep(step, old.project ?? "");
  const steps = old.steps.map(stepOf);
  const run = newRun(1, old.startedAt);
  for (const step of steps) addStep(run, step, [], old.agentId);
  const episodes = old.episodes.map(({ rule, failing, ...episode }): Episode => {
    return { ...episode, kind: KINDS[rule] ?? "same-result", failing: failing && (stepOf(failing) as FailedStep) };
  });
  const open = episodes.at(-1);
  const red = steps.findLast(({ n, checks }) => n === open?.first && checks);
  if (open?.kind === "weakened-tests" && !open.end && red) {
    const losses = [{ step: open.last, path: "", cases: 0, skips: 0, assertions: 0 }];
    run.weakened.push({ agentId: old.agentId, step: open.last, text: open.finding, losses, failed: red });
  }
  const doubt = claim && {
    kind: "false-claim" as const,
    step: claim.step,
    text: claim.finding,
    claim: { kind: "test" as const, sentence: "" },
  };
  return {
    ...old,
    goal: old.goal && {
      ...newGoal(old.goal.text, old.goal.from, old.goal.at),
      repeats: old.goal.repeats,
      vector: old.goal.vector,
    },
    // That release did not record how a run ended, nor what its subagents did.
    run: {
      ...run,
      doubt,
      doubtTold: claimTold,
      halted,
      refused: undefined,
      ending: { cause: stopped ? "final" : "idle" },
    },
    inbox: old.inbox.map((text) => ({ name: "", text })),
    episodes,
    steps,
  };
}

/** The start of each output was kept then, and is dropped now. */
function convertStep(old: OldStep, folder: string): RecordedStep {
  const { kind, excerpt, prints, file, query, check, passed, failure, counts, measure, edit, ...same } = old;
  let outcome: RecordedStep["outcome"] = passed || kind !== "run" ? "ok" : "unknown";
  if (failure) outcome = "failed";
  if (kind === "refused") outcome = "refused";
  return {
    ...same,
    kind: kind === "refused" ? "tool" : kind,
    outcome,
    label: safeLine(old.label, 160, old.label === file),
    action: old.call,
    folder: kind === "run" ? folder : undefined,
    text: kind === "state" || edit ? safeLine(excerpt, 1200) : undefined,
    files: file && !edit ? [file] : undefined,
    edits: file && edit ? [{ path: file, operation: "change", removed: edit.removed, added: edit.added }] : undefined,
    checks: check && [{ kind: check, key: old.call, folder, variables: 0, toolchain: "", targets: [] }],
    failure: failure && { errors: [hashError(failure.line)], size: failure.size, line: safeLine(failure.line, 200) },
    counts: counts && { ...counts, unit: check === "test" ? "tests" : "errors" },
    score: measure,
  };
}
