// Attempts differ, but a score stops improving or gets worse: the tests that fail, or the number that the goal names.
import { isTestFile } from "../../steps/paths";
import { type FailedStep, hasFailed, type Step } from "../../steps/step";
import { count, quote } from "../../text/text";
import { areComparable, clears, improves, likeness, overlap, SAME } from "../failures";
import { latestError, madeChanges, named, namedAll } from "../wording";
import {
  after,
  attemptsAmong,
  type Context,
  changesBetween,
  type Evidence,
  editedFiles,
  FAINT,
  type Finder,
} from "./evidence";

/** What each attempt that gained nothing adds to the strength. */
const ATTEMPT = {
  /** Totals show that no fewer things fail. */
  counted: 0.3,
  /** It fails in a new way, which is also how progress looks. */
  uncounted: 0.16,
  /** Added if an error that had gone is back. */
  relapse: 0.15,
  /** More fails than the time before. */
  worse: 0.34,
  /** The goal's own number stays within its noise. */
  score: 0.25,
  window: 24,
};

export const noProgress: Finder = (context) => {
  const { last } = context;
  if (last.running || last.cutOff) return undefined;
  return (hasFailed(last) && last.kind === "run" ? failuresRemain(last, context) : undefined) ?? flatScore(context);
};

function gains(later: FailedStep, first: FailedStep): boolean {
  if (later.counts && first.counts) return improves(later, first);
  // Tests that run at all are ahead of tests that do not build.
  if (later.counts) return later.counts.passed > 0;
  return !first.counts && later.checks !== undefined && later.failure.size < first.failure.size;
}

function failuresRemain(last: FailedStep, { steps }: Context): Evidence | undefined {
  const kind = last.checks?.[0]?.kind;
  const isKin = (step: Step) =>
    (step.action === last.action && step.checks?.[0]?.kind === kind) ||
    (kind === "test" && step.checks?.[0]?.kind === kind && !step.checks[0].guessed);
  const recent = after(
    steps.slice(-ATTEMPT.window),
    (step) => clears(step, last) || (isKin(step) && step.outcome === "ok"),
  );
  const attempts = attemptsAmong(
    recent.filter(hasFailed).filter((step) => isKin(step) && !step.cutOff),
    steps,
  );
  // From the best result so far.
  const runs = attempts.slice(
    attempts.findIndex((start, i) => attempts.slice(i + 1).every((step) => !gains(step, start))),
  );
  const [first] = runs;
  if (!first || runs.length < 3 || runs.at(-1) !== last) return undefined;
  const changes = changesBetween(steps, first, last);
  const common = { kind: "no-progress", steps: runs, failing: last } as const;
  const pairs = runs.slice(1).map((step, i) => [runs[i] ?? step, step] as const);

  if (pairs.every(([before, now]) => now.failure.size > before.failure.size)) {
    // New tests that fail are the red of red-green, and errors that a fix uncovers replace the old ones.
    const breaks = pairs.every(
      ([before, now]) =>
        (now.counts?.passed ?? 0) < (before.counts?.passed ?? 0) ||
        (!now.counts?.passed && overlap(before.failure, now.failure) > 0),
    );
    const addsTests = !last.counts?.passed && editedFiles(changes).every(isTestFile);
    if (!breaks || !kind || addsTests) return undefined;
    return {
      ...common,
      regime: "DIVERGING",
      strength: pairs.length * ATTEMPT.worse,
      finding: `You ${madeChanges(changes)}, and the failures in ${named(last)} have grown: ${runs.map((step) => step.failure.size).join(", then ")}.`,
      advice: "The later edits may be patching damage from the first. It is worth going back to the state before it.",
    };
  }
  const strength = pairs.reduce((sum, [before, now], i) => {
    const counted = now.counts?.failed && areComparable(now, before);
    const recovering = counted && now.failure.size < before.failure.size;
    const relapses =
      overlap(before.failure, now.failure) < 0.5 &&
      runs.slice(0, i).some((run) => overlap(run.failure, now.failure) >= 0.5);
    const isNew = now.failure.size === 1 && likeness(before, now) <= SAME.half;
    const weight = counted && !recovering && !isNew ? ATTEMPT.counted : ATTEMPT.uncounted;
    return sum + weight + (relapses ? ATTEMPT.relapse : 0);
  }, 0);
  if (strength < FAINT) return undefined;
  let state = `${namedAll(runs, last, steps)} have failed along the way`;
  if (last.counts?.failed && areComparable(last, first)) {
    state = `${named(last)} still has ${count(last.counts.failed, "failure")}, against ${first.counts?.failed} at step ${first.n}`;
  }
  return {
    ...common,
    regime: "PLATEAU",
    strength,
    finding: `You ${madeChanges(changes)}, and ${state}.${latestError(runs)}`,
    advice: "It is worth taking one failure, and finding out why it happens, before another edit.",
  };
}

function flatScore({ last, steps }: Context): Evidence | undefined {
  if (!last.score) return undefined;
  const measured = steps.filter((step) => step.score && step.action === last.action);
  const edited = attemptsAmong(measured, steps);
  // An attempt is an edit, or other arguments.
  const attempts = measured.filter((step, i) => edited.includes(step) || step.call !== measured[i - 1]?.call);
  const beats = ({ score }: Step, { score: start }: Step) =>
    score && start && score.value - start.value > Math.abs(start.value) * start.noise;
  const runs = attempts.slice(
    attempts.findIndex((start, i) => !attempts.slice(i + 1).some((step) => beats(step, start))),
  );
  const strength = (runs.length - 1) * ATTEMPT.score;
  if (strength < FAINT || runs.at(-1) !== last) return undefined;
  return {
    kind: "no-progress",
    regime: "PLATEAU",
    strength,
    steps: runs,
    finding: `Over ${runs.length - 1} attempts, ${named(last)} has gone from ${quote(runs[0]?.score?.text ?? "")} to ${quote(last.score.text)}, with no real gain in between.`,
    advice:
      "Changes of this kind do not seem to be what limits it. It is worth measuring where the rest of the gap comes from.",
  };
}
