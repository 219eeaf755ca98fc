// An edit is made, taken back and made again.
import type { Step } from "../../steps/step";
import { code } from "../../steps/text";
import { hasFailed } from "../failures";
import { after, type Rule, shortPath, sincePrompt } from "./rule";

const WINDOW = 20;

const undoes = ({ edit: later }: Step, { edit: earlier }: Step) =>
  later &&
  earlier &&
  later.added + later.removed > 0 &&
  later.added === earlier.removed &&
  later.removed === earlier.added;

/** A whole file is written with no word of what it replaces, so only its return can be seen. */
const rewrites = ({ edit: later }: Step, { edit: earlier }: Step) =>
  later?.added && later.added === earlier?.added && later.removed === 0 && earlier.removed === 0;

export const revert: Rule = {
  name: "revert",
  find({ last, steps }) {
    if (!last.edit || !last.file) return;
    const recent = sincePrompt(steps.slice(-WINDOW));
    const edits = recent.filter((step) => step.edit && step.file === last.file && step.batch < last.batch);
    const back = edits.findLast((step) => undoes(last, step));
    const first = back && edits.findLast((step) => step.n < back.n && undoes(back, step));
    const swings = first
      ? [first, back, last]
      : [...edits.filter((step) => step.tool === "Write" && rewrites(last, step)), last];
    if (swings.length < 3) return;
    return {
      regime: "OSCILLATING",
      steps: swings,
      failing: after(recent, (step) => step.passed).findLast(hasFailed),
      finding: `${code(shortPath(last.file))} is back in a state that it has already been in: the same change was made, taken back and made again.`,
      advice:
        "Two requirements may be pulling against each other; stating both would show whether one change can meet them.",
    };
  },
};
