// An edit is made, taken back and made again.
import type { Step } from "../../steps/step";
import { code } from "../../text/text";
import { hasFailed, overlap } from "../failures";
import { after, type Rule, shortPath, sincePrompt } from "./rule";

const WINDOW = 20;
const SWINGS = 4;

const undoes = ({ edit: later }: Step, { edit: earlier }: Step) =>
  later &&
  earlier &&
  later.added + later.removed > 0 &&
  later.added === earlier.removed &&
  later.removed === earlier.added;

/** The edits, oldest first, of which each takes back the one before. */
function reversals(last: Step, edits: Step[]): Step[] {
  const undone = edits.findLast((step) => step.batch < last.batch && undoes(last, step));
  return undone ? [...reversals(undone, edits), last] : [last];
}

/** A whole file is written with no word of what it replaces, so we look for two contents taking turns. */
function rewrites(edits: Step[]): Step[] {
  const content = (i: number) => (edits[i]?.tool === "Write" ? edits[i]?.edit?.added : undefined);
  const returns = (i: number) => content(i) && content(i) === content(i - 2) && content(i) !== content(i - 1);
  return edits.slice(Math.max(0, edits.findLastIndex((_, i) => !returns(i)) - 1));
}

export const revert: Rule = {
  name: "revert",
  find({ last, steps, goal }) {
    if (!last.edit || !last.file) return;
    const recent = sincePrompt(steps.slice(-WINDOW));
    const edits = recent.filter((step) => step.edit && step.file === last.file);
    // The very same replacement can apply again only if something, such as `git checkout`, took it back.
    const again = last.edit.removed ? edits.filter((step) => step.call === last.call) : [];
    const turns = last.tool === "Write" ? rewrites(edits) : reversals(last, edits);
    const swings = again.length >= 3 && turns.length < 3 ? again : turns;
    const [first, back] = swings.slice(-3);
    if (!first || !back || swings.length < 3 || swings.length <= 2 * (goal?.repeats ?? 0)) return;
    // Taking a change out to see whether a failure was there before it is good practice, once.
    const failedBetween = (from: Step, to: Step) =>
      recent.filter(({ n, kind }) => n > from.n && n < to.n && kind === "run").findLast(hasFailed);
    const [one, other] = [failedBetween(first, back), failedBetween(back, last)];
    const bothFail =
      one &&
      other &&
      one.call === other.call &&
      (overlap(one.failure, other.failure) < 0.6 || (!one.check && one.result !== other.result));
    if (swings !== again && swings.length < SWINGS && !bothFail) return;
    return {
      regime: "OSCILLATING",
      steps: swings,
      failing: after(recent, (step) => step.passed).findLast(hasFailed),
      finding: `${swings.length} edits have switched ${code(shortPath(last.file))} back and forth between the same two versions${bothFail ? ", and each version fails in its own way" : ""}.`,
      advice:
        "Two requirements may be pulling against each other; stating both would show whether one change can meet them.",
    };
  },
};
