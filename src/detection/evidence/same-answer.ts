// A result comes back that need show no error: a program's answer that edits were meant to change, or a page.
import { hasFailed, type Step } from "../../steps/step";
import { adviceFor } from "../advice";
import { latestError, madeChanges, named, quoting, times } from "../wording";
import { after, type Context, changesBetween, type Evidence, isAttempt, sincePrompt, triesAmong } from "./evidence";

/** How many steps back a result can come from. */
export const WINDOW = 22;
/** What a run after an attempt adds to the strength if it prints nothing new, and what it takes off if it does. */
const SAME_ANSWER = 0.5;
const NEW_ANSWER = 0.25;
export const SAME_RESULT = { kind: "same-result", regime: "STUCK" } as const;

/** After edit upon edit, a program prints nothing that it had not before. Its answer may be wrong with no error at all. */
export function noEffect({ last, steps, printed }: Context): Evidence | undefined {
  const isProgram = (step: Step) =>
    step.kind === "run" &&
    step.lines > 0 &&
    !step.running &&
    !step.commits &&
    (!step.changes || step.edits) &&
    !step.score &&
    (!step.checks || step.checks[0]?.guessed);
  if (!isProgram(last) || last.fresh > 0 || last.outcome === "ok") return undefined;
  const recent = after(sincePrompt(steps.slice(-WINDOW)), (step) => step.checks && step.outcome === "ok");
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
    if (step.fresh === 0) strength += SAME_ANSWER;
    else if (!editsItself) strength = Math.max(0, strength - NEW_ANSWER);
    if (strength === 0) idle = [];
  }
  if (idle.length < 2 || idle.at(-1)?.step !== last) return undefined;
  const shown = [...new Set(idle.flatMap(({ previous, step }) => [previous, step]))].sort((a, b) => a.n - b.n);
  const changes = changesBetween(steps, shown[0] ?? last, last);
  const isOne = shown.every((step) => step.call === last.call && step.result === last.result);
  const effect = isOne
    ? `${named(last)} has printed the same ${times(shown.length)}`
    : `${idle.length} runs along the way, most recently ${named(last)}, have only repeated earlier output`;
  const evidence = { ...SAME_RESULT, strength, steps: shown };
  const finding = `You ${madeChanges(changes)}, and ${effect}`;
  if (hasFailed(last)) {
    return {
      ...evidence,
      failing: last,
      finding: `${finding}.${latestError([last])}`,
      advice: adviceFor(last, changes),
    };
  }
  return {
    ...evidence,
    finding: finding + quoting(printed(), 100),
    advice: "If the edits were meant to change that, it is worth checking that the program reaches the edited code.",
  };
}

const PAGES = 4;
const SHORT_LINES = 3;

/** Variants of one address all bring a short answer, such as a sign-in page, with no error. */
export function samePage({ last, steps }: Context): Evidence | undefined {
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
