// How one failure relates to what came after it.
import { builds, type Check, includes, reaches } from "../steps/input/checks";
import { meet } from "../steps/input/targets";
import type { FailedStep, Failure, Step } from "../steps/step";

/** As much of a step as is remembered once it has left the buffer. */
export type Result = Pick<Step, "call" | "action" | "kind" | "outcome" | "checks" | "counts" | "failure" | "running">;

const sharedErrors = (a: Pick<Failure, "errors">, b: Pick<Failure, "errors">) =>
  a.errors.filter((error) => b.errors.includes(error)).length;

/** The share of the shorter list of error lines that the other has too. Two filters show two parts of one failure. */
export const overlap = (a: Pick<Failure, "errors">, b: Pick<Failure, "errors">): number =>
  sharedErrors(a, b) / (Math.min(a.errors.length, b.errors.length) || 1);

/** Whether the two counted the same things, so that their totals can be compared. */
export function areComparable(a: Result, b: Result): boolean {
  if (!a.counts || a.counts.unit !== b.counts?.unit) return false;
  const [one, other] = [a.checks?.[0], b.checks?.[0]];
  return a.call === b.call || one?.key === other?.key || (testsRun(a) > 0 && testsRun(a) === testsRun(b));
}

export const testsRun = ({ counts }: Pick<Step, "counts">): number =>
  counts && counts.unit !== "errors" ? counts.failed + counts.passed : 0;

/** Whether fewer things fail than did, or more pass. */
export function improves(later: Result, earlier: Result): boolean {
  if (!later.counts || !earlier.counts || !areComparable(later, earlier)) return false;
  return later.counts.failed < earlier.counts.failed || later.counts.passed > earlier.counts.passed;
}

/** How sure it is that two steps failed in the same way, short of 1 for the very same lines. */
export const SAME = {
  /** All the lines of one are among the other's; or half are, and the totals or the main error agree. */
  most: 0.75,
  /** Half of them are, or the main error differs only in a name. */
  half: 0.5,
  /** One shows only its totals, or neither shows anything. */
  totals: 0.55,
};

export function likeness(a: Result & Pick<FailedStep, "failure">, b: Result & Pick<FailedStep, "failure">): number {
  const [ours, theirs] = [a.failure.errors.length, b.failure.errors.length];
  const sameTotals =
    areComparable(a, b) && a.counts?.failed === b.counts?.failed && a.counts?.passed === b.counts?.passed;
  if (ours === 0 || theirs === 0)
    return sameTotals || (ours === theirs && a.call === b.call && !a.counts) ? SAME.totals : 0;
  // Two tests may well fail in the same words.
  if (a.failure.tests && b.failure.tests?.every((test) => !a.failure.tests?.includes(test))) return 0;
  const share = overlap(a.failure, b.failure);
  if (share === 1) return ours === theirs || sameTotals ? 1 : SAME.most;
  const sameComplaint = a.failure.complaint !== undefined && a.failure.complaint === b.failure.complaint;
  if (share >= 0.5) return sameComplaint || (sameTotals && (a.counts?.failed ?? 0) > 1) ? SAME.most : SAME.half;
  return sameComplaint && a.call === b.call && !a.checks ? SAME.half : 0;
}

/** Whether `step` does again what `earlier` did, or something at least as wide. */
export function repeats(step: Result, earlier: Result): boolean {
  if (earlier.kind === "edit" || earlier.kind === "read") return step.action === earlier.action;
  if (step.call === earlier.call) return true;
  const isWider = (wide: Check, narrow: Check) => {
    // A command that did not get as far as a verdict was wrong, and the next is its correction.
    const { failure } = earlier;
    const wasWrong = failure?.kind?.startsWith("missing") || (narrow.targets.length > 0 && !narrow.guessed);
    if (failure && !failure.verdict && wasWrong && wide.kind === narrow.kind) return true;
    if (builds(wide, narrow)) return !step.failure;
    if (!reaches(wide, narrow) || (wide.excludes && !narrow.excludes)) return false;
    const bothCounted = step.counts?.unit === "tests" && earlier.counts?.unit === "tests";
    if (!bothCounted || wide.targets.length === 0) return includes(wide, narrow);
    const isRespelt =
      testsRun(step) === testsRun(earlier) && (narrow.targets.length === 0 || meet(wide.targets, narrow.targets));
    return isRespelt || (testsRun(step) >= testsRun(earlier) && includes(wide, narrow));
  };
  return step.checks?.some((wide) => earlier.checks?.some((narrow) => isWider(wide, narrow))) ?? false;
}

/** Whether `step` shows that the failure is gone. */
export function clears(step: Result, failed: Result): boolean {
  if (step.failure || step.running || step.outcome === "refused" || !repeats(step, failed)) return false;
  const [check] = step.checks ?? [];
  return (
    !check || check.guessed === true || (step.outcome === "ok" && (step.counts?.unit !== "tests" || testsRun(step) > 0))
  );
}
