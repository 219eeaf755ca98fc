// How one failure relates to what came after it.
import type { Failure, Step } from "../steps/step";

export type FailedStep = Step & { failure: Failure };
/** As much of a failed step as an episode or a trap remembers. */
export type Failing = Pick<FailedStep, "failure" | "call" | "kind" | "label" | "check" | "counts" | "file">;

export const hasFailed = (step: Step): step is FailedStep => step.failure !== undefined;

const TRANSIENT =
  /rate.?limit|too many requests|\b(?:429|50[234])\b|retry|try again|temporar|not (?:ready|yet)|timed? ?out|refused|connect|unavailable|starting|\block|busy/i;

/** Whether it reads like something that waiting may cure. */
export const isTransient = ({ line }: Failure): boolean => TRANSIENT.test(line);

export const isSyntaxError = ({ line }: Failure): boolean => /syntax ?error|IndentationError|TabError/i.test(line);

/** The share of their lines that two failures have in common, from 0 to 1. */
export function overlap(a: Failure, b: Failure): number {
  const shared = a.keys.filter((key) => b.keys.includes(key)).length;
  return shared / (a.keys.length + b.keys.length - shared);
}

export function isSameFailure(a: Failing, b: Failing): boolean {
  if (a.counts && b.counts && (a.counts.failed !== b.counts.failed || a.counts.passed !== b.counts.passed))
    return false;
  const share = overlap(a.failure, b.failure);
  return share >= 0.6 && (a.call !== b.call || a.failure.size === b.failure.size);
}

const testsRun = ({ counts }: Pick<Step, "counts">) => counts && counts.failed + counts.passed;

/** Whether `step` repeats the check that `failing` was, or one at least as wide. */
export function rechecks(step: Step, failing: Failing): boolean {
  if (failing.file && (failing.kind === "edit" || failing.kind === "read"))
    return step.kind === failing.kind && step.file === failing.file;
  if (step.call === failing.call) return true;
  if (!step.check || step.check !== failing.check) return false;
  if (!step.counts && failing.counts) return step.label.split(" ", 1)[0] === failing.label.split(" ", 1)[0];
  return (testsRun(step) ?? 0) >= (testsRun(failing) ?? 0);
}

/** Whether `step` shows that the failure is gone. */
export const clears = (step: Step, failing: Failing): boolean =>
  !step.failure && step.kind !== "refused" && rechecks(step, failing) && (!step.check || step.passed === true);
