// A file returns to an earlier state: an edit is made, taken back and made again.
import type { FileEdit } from "../../steps/input/edits";
import { hasFailed, type Step } from "../../steps/step";
import { likeness } from "../failures";
import { shortPath } from "../wording";
import { after, type Finder, sincePrompt } from "./evidence";

const WINDOW = 24;
/** What each switch adds to the strength, and what is added if both versions fail. */
const SWING = { each: 0.36, bothFail: 0.3 };

interface Change extends FileEdit {
  step: Step;
}

/** The changes, oldest first, of which each takes back the one before. */
function swingsTo(last: Change, changes: Change[]): Change[] {
  const earlier = changes.filter(({ step }) => step.batch < last.step.batch);
  const undone = earlier.findLast(({ added, removed }) => added === last.removed && removed === last.added);
  if (undone) return [...swingsTo(undone, earlier), last];
  // The very same text can be written again only if something took it back: another version, or `git checkout`.
  const same = earlier.findLastIndex(({ added, removed }) => added === last.added && removed === last.removed);
  const [first, back] = [earlier[same], earlier.at(-1)];
  if (!first || !back || first === back || (last.operation !== "write" && back.operation !== "restore")) return [last];
  if (back.operation === "delete") return [last];
  return [...swingsTo(back, earlier).slice(0, -2), first, back, last];
}

export const revertedEdit: Finder = ({ last, steps }) => {
  const recent = sincePrompt(steps.slice(-WINDOW));
  const [edit] = last.edits ?? [];
  if (!edit || edit.probe || edit.added + edit.removed === 0) return undefined;
  const changes = recent.flatMap((step) =>
    (step.edits ?? []).filter(({ path }) => path === edit.path).map((each) => ({ ...each, step })),
  );
  const swings = swingsTo({ ...edit, step: last }, changes)
    .map(({ step }) => step)
    .filter((step, i, all) => step !== all[i - 1]);
  const [first, back] = swings.slice(-3);
  if (!first || !back || swings.length < 3) return undefined;
  // Taking a change out, to see whether a failure was there before it, is good practice once.
  const failureBetween = (from: Step, to: Step) =>
    recent.filter(({ n, kind }) => n > from.n && n < to.n && kind === "run").findLast(hasFailed);
  const [one, other] = [failureBetween(first, back), failureBetween(back, last)];
  const bothFail = one && other && one.action === other.action && likeness(one, other) < 1;
  return {
    kind: "reverted-edit",
    regime: "OSCILLATING",
    strength: (swings.length - 1) * SWING.each + (bothFail ? SWING.bothFail : 0),
    steps: swings,
    failing: after(recent, (step) => step.checks && step.outcome === "ok")
      .filter(hasFailed)
      .findLast(({ kind }) => kind === "run"),
    finding: `You have switched the same lines of ${shortPath(edit.path)} back and forth, in ${swings.length} edits${bothFail ? ", and each version fails in its own way" : ""}.`,
    advice:
      "Two requirements may be pulling against each other. It is worth writing both down, to see whether one change can meet them.",
  };
};
