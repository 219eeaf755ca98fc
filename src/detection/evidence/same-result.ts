// A result comes back: a failure, or a program's answer that edits were meant to change.
import { type FailedStep, hasFailed, ranAt, type Step } from "../../steps/step";
import { count, quote } from "../../text/text";
import { clears, improves, likeness } from "../failures";
import { madeChanges, named, quoting, times } from "../wording";
import {
  after,
  attemptsAmong,
  type Context,
  changesBetween,
  type Evidence,
  editedFiles,
  FAINT,
  type Finder,
  isAttempt,
  periodOf,
  sincePrompt,
  triesAmong,
} from "./evidence";

/** What each return of a result adds to the strength, by what came between. */
export const RETURN = {
  /** An attempt at a fix. */
  attempt: 0.42,
  /** The same, and not one line of the output is new. */
  noEffect: 0.5,
  /** A print statement, whose output is a look at the failure. */
  probe: 0.15,
  /** Nothing, and the output shows more of the failure than was seen before. */
  look: 0.1,
  /** Nothing, and a check has nothing new to show. */
  rerun: 0.34,
  /** Nothing, and a call that is no check fails again. */
  retry: 0.5,
  /** A tool turns down another call. */
  rejection: 0.34,
  /** A program prints the same, with no error. */
  answer: 0.42,
  /** Another name was tried, and got the same complaint. */
  guess: 0.25,
  window: 24,
  rejectionWindow: 16,
};

export const sameResult: Finder = (context) => {
  const { last } = context;
  if (last.cutOff || last.running) return undefined;
  if (!hasFailed(last)) return sameAnswer(context);
  const found = [sameFailure(last, context), alternation(last, context), guessing(last, context)];
  return found.reduce((best, each) => (each && each.strength > (best?.strength ?? 0) ? each : best), undefined);
};

/** The times that this failure has been seen, since it was last gone or smaller. */
export function appearances(last: FailedStep, steps: Step[]): FailedStep[] {
  const window = last.kind === "run" || last.waits ? RETURN.window : RETURN.rejectionWindow;
  const recent = steps.slice(-window).filter((step) => !step.cutOff);
  // An edit that applies says nothing for the next one, if the tool is being used wrongly.
  const isRejection = last.kind !== "run" && !last.waits;
  const isSame = (step: FailedStep) =>
    isRejection ? step.kind === last.kind && step.failure.complaint === last.failure.complaint : false;
  const candidates = recent.filter(hasFailed).filter((step) => isSame(step) || likeness(step, last) > 0);
  const isOver = (step: FailedStep) =>
    improves(last, step) || (last.kind !== "edit" && recent.some((later) => later.n > step.n && clears(later, step)));
  return triesAmong(after(candidates, isOver));
}

function weigh(step: FailedStep, previous: FailedStep, steps: Step[]): number {
  if (step.kind !== "run" && !step.waits) {
    const got = step.kind === "edit" && steps.some((each) => each.n > previous.n && each.n < step.n && each.edits);
    return step.kind === "edit"
      ? RETURN.rejection * (got ? 0.75 : 1)
      : step.call === previous.call || step.kind === "tool"
        ? RETURN.retry
        : RETURN.rejection;
  }
  const alike = likeness(step, previous) || 0.6;
  const changes = changesBetween(steps, previous, step);
  if (changes.some(isAttempt)) return alike * (step.fresh === 0 ? RETURN.noEffect : RETURN.attempt);
  if (changes.length > 0) return step.fresh === 0 ? RETURN.attempt : RETURN.probe;
  if (step.flagged && !step.checks) return alike * RETURN.retry;
  return step.fresh * 4 > step.lines ? RETURN.look : RETURN.rerun;
}

function sameFailure(last: FailedStep, { steps }: Context): Evidence | undefined {
  const same = appearances(last, steps);
  const [first] = same;
  if (!first || same.length < 2) return undefined;
  const strength = same.slice(1).reduce((sum, step, i) => sum + weigh(step, same[i] ?? step, steps), 0);
  const changes = last.kind === "run" ? changesBetween(steps, first, last) : [];
  const period = changes.some((step) => step.edits?.some((edit) => edit.added))
    ? undefined
    : periodOf(steps, (period) => 2 * period + 1);
  const cycles = period !== undefined && period > 2;
  const evidence = {
    kind: "same-result",
    regime: cycles ? "CYCLING" : "STUCK",
    strength,
    steps: same,
    failing: last,
  } as const;

  const exact = same.every((step) => step.failure.complaint === last.failure.complaint);
  const error = exact ? "the same error" : "much the same errors";
  const line = quoting(last.failure.line);
  if (cycles) {
    const finding = `The same ${period} steps keep repeating, and have led to ${error} ${times(same.length)}${line}`;
    return {
      ...evidence,
      finding,
      advice: "These steps do not seem to reach the cause. It is worth checking what they all leave unchanged.",
    };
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
  if (!previous || turns.at(-1) !== last || likeness(previous, last) === 0.8) return undefined;
  const period = [2, 3].find(
    (period) => isSame(last, turns.at(-1 - period)) && isSame(previous, turns.at(-2 - period)),
  );
  if (!period) return undefined;
  const ring = turns.slice(-period - 2);
  const changes = changesBetween(steps, ring[0] ?? last, last);
  if (last.checks && attemptsAmong(ring, steps).length < ring.length) return undefined;
  const motion = period === 2 ? "back and forth between two failures" : "round three failures";
  const lines = [previous, last].map(({ failure }) => failure.line);
  const quoted =
    lines.every(Boolean) && lines[0] !== lines[1] ? `: ${lines.map((line) => quote(line, 90)).join(", then ")}.` : ".";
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
    kind: "same-result",
    regime: "STUCK",
    strength: (guesses.length - 1) * RETURN.guess,
    steps: guesses,
    failing: last,
    finding: `${guesses.length} calls in a row have failed with the same kind of error, most recently ${named(last)}${quoting(last.failure.line)}`,
    advice: "It is worth looking up what is really there before trying another variation.",
  };
}

/** Edit after edit leaves a program's output exactly as it was. The output need not look like an error to be wrong. */
function sameAnswer(context: Context): Evidence | undefined {
  const { last, steps, printed } = context;
  if (last.kind === "fetch") return samePage(context);
  if (last.kind !== "run" || last.outcome !== "unknown" || last.lines === 0 || last.commits || last.score)
    return undefined;
  if (last.checks && !last.checks[0]?.guessed) return undefined;
  const calls = sincePrompt(steps.slice(-RETURN.window)).filter((step) => step.call === last.call && !step.running);
  const runs = attemptsAmong(
    after(calls, (step) => step.result !== last.result),
    steps,
  );
  const strength = (runs.length - 1) * RETURN.answer;
  if (strength < FAINT || runs.at(-1) !== last) return undefined;
  const changes = changesBetween(steps, runs[0] ?? last, last).filter((step) => step.n < ranAt(last) || step.edits);
  if (editedFiles(changes).length === 0) return undefined;
  return {
    kind: "same-result",
    regime: "STUCK",
    strength,
    steps: runs,
    finding: `You ${madeChanges(changes)}, and ${named(last)} has printed the same ${times(runs.length)}${quoting(printed(), 100)}`,
    advice:
      "If the edits were meant to change that, it is worth checking with one print statement that the edited code runs at all.",
  };
}

const PAGES = 4;
const SHORT_LINES = 3;

/** Variants of one address all bring a short answer, such as a sign-in page, with no error. */
function samePage({ last, steps }: Context): Evidence | undefined {
  const isVariant = (step: Step) => step.kind === "fetch" && step.lines <= SHORT_LINES && !step.failure;
  const fetches = triesAmong(after(sincePrompt(steps), (step) => !isVariant(step))).slice(-PAGES);
  const common = last.terms?.filter((term) => fetches.every(({ terms }) => terms?.includes(term))) ?? [];
  const fewest = Math.min(...fetches.map(({ terms = [] }) => new Set(terms).size));
  if (fetches.length < PAGES || new Set(common).size < fewest) return undefined;
  return {
    kind: "same-result",
    regime: "STUCK",
    strength: 1,
    steps: fetches,
    finding: `${count(PAGES, "fetch", "fetches")} in a row have tried variants of one address, most recently ${named(last)}, and each got only a short answer.`,
    advice:
      "The site may not serve this to the tool. It is worth checking whether another source, or the user, has it.",
  };
}
