// An edit is made, taken back and made again.
import type { Step } from "../../steps/step";
import { code } from "../../steps/text";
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
function swingsTo(last: Step, edits: Step[]): Step[] {
  const earlier = edits.filter((step) => step.batch < last.batch);
  // A whole file is written with no word of what it replaces, so only its return can be seen.
  const back =
    earlier.findLast((step) => undoes(last, step)) ??
    (last.edit?.added === earlier.at(-2)?.edit?.added &&
    last.edit?.added !== earlier.at(-1)?.edit?.added &&
    isRewrite(last)
      ? earlier.at(-1)
      : undefined);
  if (back) return [...swingsTo(back, earlier), last];
  const before = earlier.at(-1);
  return before && isRewrite(last) && isRewrite(before) ? [before, last] : [last];
}

const isRewrite = ({ tool, edit }: Step) => tool === "Write" && edit?.removed === 0;

export const revert: Rule = {
  name: "revert",
  find({ last, steps }) {
    if (!last.edit || !last.file) return;
    const recent = sincePrompt(steps.slice(-WINDOW));
    const swings = swingsTo(
      last,
      recent.filter((step) => step.edit && step.file === last.file),
    );
    const [first, back] = swings.slice(-3);
    if (!first || !back || swings.length < 3) return;
    // Taking a change out to see whether a failure was there before it is good practice, once.
    const failedAfter = (from: Step, to: Step) =>
      recent.filter(({ n, kind }) => n > from.n && n < to.n && kind === "run").findLast(hasFailed);
    const [one, other] = [failedAfter(first, back), failedAfter(back, last)];
    const bothFail = one && other && one.call === other.call && overlap(one.failure, other.failure) < 0.6;
    if (swings.length < SWINGS && !bothFail) return;
    return {
      regime: "OSCILLATING",
      steps: swings,
      failing: after(recent, (step) => step.passed).findLast(hasFailed),
      finding: `${swings.length} edits have switched ${code(shortPath(last.file))} back and forth between the same two versions.`,
      advice:
        "Two requirements may be pulling against each other; stating both would show whether one change can meet them.",
    };
  },
};
