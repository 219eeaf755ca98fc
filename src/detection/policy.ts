// When repetition is no trouble. Each reason raises the threshold, and none is a veto: enough evidence always speaks.

import { baseName } from "../steps/paths";
import { hash, stems } from "../text/text";
import { type Context, changesBetween, type Evidence, editedFiles, isAttempt } from "./evidence/evidence";

/** The threshold under each reason, where it is 1 without any. */
const PATIENCE = {
  transient: 3,
  silentPoll: 2.8,
  expected: 4,
  questions: 3.5,
  asked: 4,
  keepsOutput: 2.5,
  manyFiles: 1.5,
  otherProgress: 1.4,
  wideWork: 1.35,
  batch: 3,
};

const AUDIT =
  /(?:^|[.,!?] )(?:audit|confirm|verify|make sure|ensure|check (?:that|if|for|whether)|find out whether|(?:are|is) there any)\b/i;
const KEEPS_BEHAVIOUR =
  /(?:^|[.,!?] )(?:please )?(?:refactor|rename|clean up|tidy|simplify|split|extract|migrate|port|convert)\b|without changing|same (?:output|behaviou?r)/i;

/** How strong this evidence has to be. */
export function thresholdFor(evidence: Evidence, context: Context): number {
  const reasons =
    evidence.kind === "weakened-tests"
      ? [askedToWeaken]
      : [waiting, askedToRepeat, expected, separateQuestions, meantToStay, otherWork];
  return Math.max(...reasons.map((reason) => reason(evidence, context)));
}

/** Polling is meant to repeat, unless what it shows is a failure that waiting cannot cure. */
function waiting({ failing, steps: shown }: Evidence, { steps, last }: Context): number {
  const waits = steps.some((step) => step.waits && step.n >= (shown[0]?.n ?? 0));
  if (!failing) return last.waits ? PATIENCE.silentPoll : 1;
  return waits && failing.failure.kind === "transient" ? PATIENCE.transient : 1;
}

function askedToRepeat({ kind, steps: shown, strength }: Evidence, { steps, last, goal }: Context): number {
  const asked = goal?.repeats ?? 0;
  const isPlain = kind === "reverted-edit" || changesBetween(steps, shown[0] ?? last, last).length === 0;
  const allowed = kind === "reverted-edit" ? 2 * asked : asked;
  return isPlain && shown.length <= allowed ? (2 * strength * (allowed + 1)) / shown.length : 1;
}

function expected({ failing }: Evidence): number {
  return failing?.failure.expected ? PATIENCE.expected : 1;
}

/** Each "no" answers its own question: one look-up for each name in a list, or one search for each thing that should be absent. */
function separateQuestions({ steps: shown, failing }: Evidence, { steps, last, goal }: Context): number {
  if (new Set(shown.map(({ call }) => call)).size < shown.length) return 1;
  if (shown.every(({ kind, lines }) => kind === "search" && lines === 0))
    return AUDIT.test(goal?.text ?? "") ? PATIENCE.questions : 1;
  if (!failing || shown.some(({ kind, action }) => kind === "edit" || action !== last.action)) return 1;
  // A check of one package after another.
  if (failing.checks)
    return new Set(shown.map(({ checks }) => checks?.[0]?.key)).size === shown.length &&
      shown.every((step) => step.fresh * 2 > step.lines)
      ? PATIENCE.batch
      : 1;
  const unchanged = changesBetween(steps, shown[0] ?? last, last).length === 0;
  return unchanged && failing.failure.kind === "not-found" ? PATIENCE.questions : 1;
}

/** An output that stays the same is the point of a refactoring, and of a change made file by file. */
function meantToStay({ kind, failing, steps: shown }: Evidence, { steps, last, goal }: Context): number {
  if (kind !== "same-result" || failing) return 1;
  if (last.reassures) return PATIENCE.keepsOutput;
  const files = editedFiles(changesBetween(steps, shown[0] ?? last, last));
  if (KEEPS_BEHAVIOUR.test(goal?.text.slice(0, 400) ?? "")) return PATIENCE.keepsOutput;
  return files.length > 2 ? PATIENCE.manyFiles : 1;
}

/** A failure that stays while other checks pass, or while many files are edited, may just be waiting its turn. */
function otherWork({ kind, failing, steps: shown }: Evidence, { steps, last }: Context): number {
  const [first = last] = shown;
  if (failing?.kind !== "run" || kind === "drift") return 1;
  if (
    steps.some(
      (step) =>
        step.n > first.n &&
        step.checks &&
        step.checks[0]?.kind === (failing.checks?.[0]?.kind ?? "test") &&
        step.outcome === "ok" &&
        step.counts?.passed !== 0,
    )
  )
    return PATIENCE.otherProgress;
  const attempts = changesBetween(steps, first, last).filter((change) => isAttempt(change, last));
  return editedFiles(attempts).length > 2 &&
    !shown.every((step) => step.counts?.unit === "tests" && step.counts.failed === last.counts?.failed)
    ? PATIENCE.wideWork
    : 1;
}

function askedToWeaken({ losses = [] }: Evidence, { goal }: Context): number {
  const isUnwanted = (path: string) =>
    stems(baseName(path)).some((stem) => !/^(?:test|spec)$/.test(stem) && goal?.unwanted.includes(hash(stem)));
  return goal?.mayWeaken || (losses.length > 0 && losses.every(({ path }) => isUnwanted(path))) ? PATIENCE.asked : 1;
}
