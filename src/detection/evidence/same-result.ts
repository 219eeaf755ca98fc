// A result comes back. This file is about failures, and `same-answer.ts` about results that show no error.
import { type FailedStep, hasFailed, isTestRun, type Step } from "../../steps/step";
import { quote } from "../../text/text";
import { adviceFor } from "../advice";
import { clears, improves, likeness, overlap, SAME } from "../failures";
import { latestError, madeChanges, named, namedAll, quoting } from "../wording";
import {
  after,
  attemptsAmong,
  type Context,
  changesBetween,
  type Evidence,
  type Finder,
  isAttempt,
  periodOf,
  sincePrompt,
  triesAmong,
} from "./evidence";
import { noEffect, SAME_RESULT, samePage, WINDOW } from "./same-answer";

/** What each return of a result adds to the strength, by what came between. */
const RETURN = {
  /** An attempt at a fix, after which tests, or a build or another program, failed as before. */
  test: 0.52,
  program: 0.46,
  /** Added if not one line of the output is new, and if the attempt was three or more edits. */
  noEffect: 0.1,
  effort: 0.05,
  /** The factor if the list of errors got shorter, which with no totals is the only sign of progress. */
  shorter: 0.7,
  /** A print statement, whose output is a look at the failure. */
  probe: 0.15,
  /** Nothing, and the output shows more of the failure than was seen before. */
  look: 0.1,
  /** Nothing, and a check or a poll has nothing new to show. */
  rerun: 0.34,
  /** Nothing, and another command fails again. So too for a tool that turns down the very next call. */
  retry: 0.5,
  /** Other work, and then a tool turns down another call. */
  rejection: 0.38,
  /** The same for an edit to the same file, with not a word of the answer changed. */
  sameEdit: 0.55,
  /** Another name was tried, and got the same complaint. */
  guess: 0.25,
  /** The factor for each further step between two rejections. One that comes now and then is a habit, and no loop. */
  fade: 0.97,
};

export const sameResult: Finder = (context) => {
  const { last } = context;
  if (last.cutOff || (last.running && !last.failure)) return undefined;
  const found = hasFailed(last)
    ? [alternation(last, context), sameFailure(last, context), guessing(last, context)]
    : [];
  const all = [...found, noEffect(context), samePage(context)].filter((each) => each !== undefined);
  return all.find(({ strength }) => strength >= 1) ?? all.sort((a, b) => b.strength - a.strength)[0];
};

/** The call itself went wrong, where another may only show a log with an error in it. */
const isOnlyError = (step: Step) => step.lines === 1 || step.flagged;

const isRejection = (step: Step) => step.kind !== "run" && !step.waits;

/** The times that this failure has been seen, since it was last gone or smaller. */
function appearances(last: FailedStep, steps: Step[]): FailedStep[] {
  const recent = steps.slice(-WINDOW).filter((step) => !step.cutOff);
  // A tool that is used wrongly says so in the same words, whatever the file.
  const isMisuse = (step: FailedStep) =>
    (last.kind === "edit" || last.kind === "tool") &&
    last.failure.kind !== "stale-edit" &&
    step.kind === last.kind &&
    step.failure.complaint === last.failure.complaint;
  const candidates = recent.filter(hasFailed).filter((step) => isMisuse(step) || likeness(step, last) > 0);
  // An edit that applies says nothing for the next one.
  const isGone = (step: FailedStep) =>
    last.kind !== "edit" && recent.some((later) => later.n > step.n && clears(later, step));
  return triesAmong(after(candidates, (step) => improves(last, step) || isGone(step)));
}

function weigh(step: FailedStep, previous: FailedStep, { steps, last }: Context): number {
  const alike = likeness(step, previous) || SAME.half;
  if (isRejection(step)) {
    const isSameEdit = step.kind === "edit" && step.action === previous.action && step.fresh === 0;
    const weight = step.n === previous.n + 1 && alike === 1 ? RETURN.retry : RETURN.rejection;
    return (isSameEdit ? RETURN.sameEdit : weight) * RETURN.fade ** Math.max(0, last.n - previous.n - 4);
  }
  const changes = changesBetween(steps, previous, step);
  const attempts = changes.filter((change) => isAttempt(change, step)).length;
  if (attempts > 0) {
    const isShorter = !step.counts && step.call === previous.call && step.failure.size < previous.failure.size;
    const isTests = step.counts?.unit === "tests" || (isTestRun(step) && !step.checks?.[0]?.guessed && !isShorter);
    const base = isTests ? RETURN.test : RETURN.program * (isShorter ? RETURN.shorter : 1);
    return alike * (base + (step.fresh === 0 ? RETURN.noEffect : 0) + (attempts > 2 ? RETURN.effort : 0));
  }
  if (changes.length > 0) return step.fresh === 0 ? RETURN.rerun : RETURN.probe;
  if (step.fresh * 4 > step.lines && (step.checks || !isOnlyError(step))) return RETURN.look;
  // Logs that are read through different filters will show the same errors, unless something was run in between.
  const acted = steps.some(({ n, kind, failure }) => n > previous.n && n < step.n && kind === "run" && !failure);
  const isRetry = isOnlyError(step) || step.call === previous.call || acted;
  return isRetry && !step.checks && !step.waits ? alike * RETURN.retry : RETURN.rerun;
}

function sameFailure(last: FailedStep, context: Context): Evidence | undefined {
  const { steps } = context;
  const same = appearances(last, steps);
  const [first] = same;
  if (!first || same.length < 2 || same.at(-1) !== last) return undefined;
  // Failures that keep growing are another kind of evidence, and those that keep shrinking are none.
  const changesInSize = same.slice(1).map((step, i) => step.failure.size - (same[i]?.failure.size ?? 0));
  if (changesInSize.every((change) => (last.counts ? change > 0 : change < 0))) return undefined;
  const strength = same.slice(1).reduce((sum, step, i) => sum + weigh(step, same[i] ?? step, context), 0);
  const changes = last.kind === "run" ? changesBetween(steps, first, last) : [];
  const writesCode = changes.some((step) => step.edits?.some((edit) => edit.added));
  const period = writesCode ? undefined : periodOf(steps, (period) => 2 * period + 1);
  const evidence = { ...SAME_RESULT, strength, steps: same, failing: last };

  if (period !== undefined && period > 2) {
    const finding = `A round of steps keeps repeating, and ${howItFailed(same, last, steps)}`;
    const advice =
      "Another round is likely to end the same way. It is worth dealing with what the error reports first.";
    return { ...evidence, regime: "CYCLING", finding, advice };
  }
  const finding = `${changes.length > 0 ? `You ${madeChanges(changes)}, and ` : ""}${howItFailed(same, last, steps)}`;
  return { ...evidence, finding, advice: adviceFor(last, changes) };
}

/** It calls an error the same only if every one of these steps gave the line that it quotes. */
function howItFailed(same: FailedStep[], last: FailedStep, steps: Step[]): string {
  const failed = `${namedAll(same, last, steps)} have failed`;
  const { line, errors, complaint, heading } = last.failure;
  if (line && errors.length > 0 && !heading) {
    if (same.every(({ failure }) => failure.line === line)) return `${failed} with the same error${quoting(line)}`;
    if (same.every(({ failure }) => failure.complaint === complaint))
      return `${failed} with the same kind of error, most recently${quoting(line)}`;
  }
  const tests = String(last.failure.tests ?? "");
  const inSameTests = tests && same.every(({ failure }) => String(failure.tests) === tests);
  return `${failed}${inSameTests ? ` in the same ${last.failure.size > 1 ? "tests" : "test"}` : ""}.${latestError(same)}`;
}

/** Fixing one failure brings back another, in a ring of two or three. */
function alternation(last: FailedStep, { steps }: Context): Evidence | undefined {
  if (last.kind !== "run") return undefined;
  const isKin = (step: Step) =>
    step.action === last.action || (step.checks && step.checks[0]?.kind === last.checks?.[0]?.kind);
  const recent = after(steps.slice(-WINDOW), (step) => clears(step, last));
  // An edit that does not even parse is a slip, and not one side of a conflict.
  const runs = recent.filter(hasFailed).filter((step) => isKin(step) && step.failure.kind !== "syntax");
  const isSame = (a: FailedStep, b: FailedStep | undefined) => b !== undefined && likeness(a, b) === 1;
  const turns = runs.filter((step, i) => !isSame(step, runs[i + 1]));
  const previous = turns.at(-2);
  if (
    !previous ||
    turns.at(-1) !== last ||
    (likeness(previous, last) < 1 && overlap(previous.failure, last.failure) === 1)
  )
    return undefined;
  const period = [2, 3].find(
    (period) => isSame(last, turns.at(-1 - period)) && isSame(previous, turns.at(-2 - period)),
  );
  if (!period) return undefined;
  const ring = turns.slice(-period - 2);
  const changes = changesBetween(steps, ring[0] ?? last, last);
  if (last.checks && attemptsAmong(ring, steps).length < ring.length) return undefined;
  const motion = period === 2 ? "back and forth between two failures" : "round three failures";
  const lines = [previous, last].map(({ failure }) => failure.line);
  const areTelling = lines.every(Boolean) && lines[0] !== lines[1];
  const quoted = areTelling ? `: ${lines.map((line) => quote(line, 90)).join(", then ")}.` : ".";
  return {
    kind: "same-result",
    regime: period === 2 ? "OSCILLATING" : "CYCLING",
    strength: 1.3,
    steps: ring,
    failing: last,
    finding: `${changes.length > 0 ? `You ${madeChanges(changes)}, and the` : "The"} results of ${named(last)} have gone ${motion}${quoted}`,
    advice:
      "Each fix seems to undo another. It is worth writing down what each failure needs, to see whether one change can meet both.",
  };
}

/** Call after call fails with one complaint about another name, and nothing is looked up in between. */
function guessing(last: FailedStep, { steps }: Context): Evidence | undefined {
  const { complaint } = last.failure;
  const isGuess = (step: Step) =>
    step.failure?.complaint === complaint && !step.checks && !step.changes && step.kind !== "edit";
  const guesses = triesAmong(after(sincePrompt(steps), (step) => !isGuess(step)));
  if (!complaint || guesses.length < 3) return undefined;
  return {
    ...SAME_RESULT,
    strength: (guesses.length - 1) * RETURN.guess,
    steps: guesses,
    failing: last,
    finding: `${guesses.length} calls in a row have given the same kind of error, most recently ${named(last)}${quoting(last.failure.line)}`,
    advice: "It is worth looking up what is really there before trying another variation.",
  };
}
