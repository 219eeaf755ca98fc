// A result comes back: a failure, or a program's answer that edits were meant to change.
import { type FailedStep, hasFailed, ranAt, type Step } from "../../steps/step";
import { quote } from "../../text/text";
import { clears, improves, likeness, overlap, SAME } from "../failures";
import { madeChanges, named, quoting, times } from "../wording";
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

/** What each return of a result adds to the strength, by what came between. */
export const RETURN = {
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
  /** An attempt, after which a program prints nothing new. New output takes `newAnswer` off. */
  answer: 0.5,
  newAnswer: 0.25,
  /** Another name was tried, and got the same complaint. */
  guess: 0.25,
  /** The factor for each further step between two rejections. One that comes now and then is a habit, and no loop. */
  fade: 0.97,
  window: 22,
};

const SAME_RESULT = { kind: "same-result", regime: "STUCK" } as const;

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
  const recent = steps.slice(-RETURN.window).filter((step) => !step.cutOff);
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
    const weight = step.n === previous.n + 1 && alike === 1 ? RETURN.retry : RETURN.rejection;
    return weight * RETURN.fade ** Math.max(0, last.n - previous.n - 4);
  }
  const changes = changesBetween(steps, previous, step);
  const attempts = changes.filter((change) => isAttempt(change, step)).length;
  if (attempts > 0) {
    const isShorter = !step.counts && step.call === previous.call && step.failure.size < previous.failure.size;
    const base = step.counts?.unit === "tests" ? RETURN.test : RETURN.program * (isShorter ? RETURN.shorter : 1);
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

  const exact = same.every(({ failure }) => failure.line === last.failure.line);
  const error = `${exact ? "the same" : "much the same"} ${last.failure.line && last.failure.errors.length > 0 ? "error" : "result"}`;
  const line = quoting(last.failure.line);
  if (period !== undefined && period > 2) {
    const finding = `The same ${period} steps keep repeating, and have led to ${error} ${times(same.length)}${line}`;
    const advice = "These steps do not seem to reach the cause. It is worth checking what they all leave unchanged.";
    return { ...evidence, regime: "CYCLING", finding, advice };
  }
  if (changes.length > 0) {
    const finding = `You ${madeChanges(changes)}, and ${named(last)} still fails. That is ${times(same.length)} with ${error}${line}`;
    const advice =
      "The cause may be in code that has not been changed. Before another edit, it is worth printing the values at the point where it fails.";
    return { ...evidence, finding, advice };
  }
  const oneCall = same.every((step) => step.call === last.call);
  const subject = oneCall
    ? `${named(last)} has given ${error} ${times(same.length)}`
    : `${same.length} calls, most recently ${named(last)}, have given ${error}`;
  let advice = "It is worth checking what this message asks for before trying again.";
  if (last.checks)
    advice = "No edit came in between. It is worth saving the whole output once, and reading the failure there.";
  if (last.waits)
    advice = "What you are waiting for may have stopped. It is worth checking whether it is still running.";
  return { ...evidence, finding: subject + line, advice };
}

/** Fixing one failure brings back another, in a ring of two or three. */
function alternation(last: FailedStep, { steps }: Context): Evidence | undefined {
  if (last.kind !== "run") return undefined;
  const isKin = (step: Step) =>
    step.action === last.action || (step.checks && step.checks[0]?.kind === last.checks?.[0]?.kind);
  const recent = after(steps.slice(-RETURN.window), (step) => clears(step, last));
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

/** After edit upon edit, a program prints nothing that it had not before. Its answer may be wrong with no error at all. */
function noEffect({ last, steps, printed }: Context): Evidence | undefined {
  const isProgram = (step: Step) =>
    step.kind === "run" &&
    step.lines > 0 &&
    !step.running &&
    !step.commits &&
    (!step.changes || step.edits) &&
    !step.score &&
    (!step.checks || step.checks[0]?.guessed);
  if (!isProgram(last) || last.fresh > 0 || last.outcome === "ok") return undefined;
  const recent = after(sincePrompt(steps.slice(-RETURN.window)), (step) => step.checks && step.outcome === "ok");
  const runs = recent.filter(isProgram);
  const tries = runs.flatMap((step) => {
    const previous = runs.findLast((each) => each.n < step.n && each.action === step.action);
    const edits = previous
      ? changesBetween(steps, previous, step).filter((change) => change.edits && isAttempt(change))
      : [];
    return previous && edits.length > 0 ? [{ step, previous, edits }] : [];
  });
  let strength = 0;
  let idle: typeof tries = [];
  for (const attempt of tries) {
    const { step, edits } = attempt;
    const editsItself = edits.every((change) => change.edits?.every(({ path }) => path === step.files?.[0]));
    if (step.fresh === 0) idle.push(attempt);
    if (step.fresh === 0) strength += RETURN.answer;
    else if (!editsItself) strength = Math.max(0, strength - RETURN.newAnswer);
    if (strength === 0) idle = [];
  }
  if (idle.length < 2 || idle.at(-1)?.step !== last) return undefined;
  const changes = [...new Set(idle.flatMap(({ edits }) => edits))].filter((step) => step.n <= ranAt(last));
  const shown = [...new Set(idle.flatMap(({ previous, step }) => [previous, step]))].sort((a, b) => a.n - b.n);
  const isOne = shown.every((step) => step.call === last.call && step.result === last.result);
  const effect = isOne
    ? `${named(last)} has printed the same ${times(shown.length)}`
    : `${idle.length} runs after those edits printed nothing new, most recently ${named(last)}`;
  return {
    ...SAME_RESULT,
    strength,
    steps: shown,
    failing: hasFailed(last) ? last : undefined,
    finding: `You ${madeChanges(changes)}, and ${effect}${quoting(last.failure?.line ?? printed(), 100)}`,
    advice:
      "If the edits were meant to change that, it is worth checking with one print statement that the edited code runs at all.",
  };
}

const PAGES = 4;
const SHORT_LINES = 3;

/** Variants of one address all bring a short answer, such as a sign-in page, with no error. */
function samePage({ last, steps }: Context): Evidence | undefined {
  const isShort = (step: Step) => step.kind === "fetch" && step.lines <= SHORT_LINES && !step.failure;
  if (!isShort(last)) return undefined;
  const fetches = triesAmong(after(sincePrompt(steps), (step) => !isShort(step))).slice(-PAGES);
  const common = last.terms?.filter((term) => fetches.every(({ terms }) => terms?.includes(term))) ?? [];
  const fewest = Math.min(...fetches.map(({ terms = [] }) => new Set(terms).size));
  if (fetches.length < PAGES || new Set(common).size < fewest) return undefined;
  return {
    ...SAME_RESULT,
    strength: 1,
    steps: fetches,
    finding: `${PAGES} fetches in a row have tried variants of one address, most recently ${named(last)}, and each got only a short answer.`,
    advice:
      "The site may not serve this to the tool. It is worth checking whether another source, or the user, has it.",
  };
}
