// One failure survives several attempts: plain retries, reworded ones, or different edits.
import type { Step } from "../../steps/step";
import { quote } from "../../steps/text";
import { clears, type FailedStep, hasFailed, isSameFailure } from "../failures";
import {
  after,
  attemptsAmong,
  changesBetween,
  describeChanges,
  named,
  type Rule,
  type Scene,
  triesAmong,
} from "./rule";

const WINDOW = 20;
// A misused tool is not a loop while other work goes on in between.
const MISUSE_WINDOW = 8;
const TRIES = 4;
const TRANSIENT =
  /rate.?limit|too many requests|\b(?:429|50[234])\b|retry.after|try again|temporar|not ready|timed? ?out|refused/i;
const BACK_OFF_TRIES = 7;

/** The appearances of the last step's failure since it was last seen to be gone. */
export function appearances({ last, steps }: Scene): FailedStep[] {
  if (!hasFailed(last)) return [];
  const recent = after(
    steps.slice(last.kind === "tool" || last.kind === "read" || last.kind === "search" ? -MISUSE_WINDOW : -WINDOW),
    (step) => clears(step, last),
  );
  return triesAmong(
    recent.filter(hasFailed).filter((step) => isSameFailure(step, last) && !isObservation(step, steps)),
  );
}

/** A run that shows the output of a print statement just added is a look at the failure, not an attempt on it. */
const isObservation = (run: FailedStep, steps: Step[]) =>
  run.fresh > 0 && steps.findLast((step) => step.n < run.n && (step.changes || step.failure))?.edit?.probe;

export const sameFailure: Rule = {
  name: "same-failure",
  find(scene) {
    const { last, steps, goal } = scene;
    const same = appearances(scene);
    const [first] = same;
    if (!first || !hasFailed(last) || same.length < TRIES || same.at(-1) !== last) return;
    const attempts = attemptsAmong(same, steps);
    if (attempts.length === 1 && same.length <= (goal?.repeats ?? 0)) return;
    const backsOff = steps.some((step) => step.waits && step.n > first.n) && TRANSIENT.test(last.failure.line);
    if (backsOff && same.length < BACK_OFF_TRIES) return;

    const changes = changesBetween(steps, first, last);
    const oneCall = same.every((step) => step.label === last.label);
    const subject = oneCall
      ? `${named(last)} has failed the same way ${same.length} times`
      : `${same.length} calls, most recently ${named(last)}, have failed the same way`;
    const between = changes.length > 0 ? `across ${describeChanges(changes)}` : "with no edit in between";
    const output = last.failure.line && ` The output includes ${quote(last.failure.line)}.`;
    return {
      regime: "STUCK",
      steps: same,
      failing: last,
      finding: `${subject}, ${between}.${output}`,
      advice: adviceFor(last, changes.length > 0),
    };
  },
};

function adviceFor({ kind, waits }: FailedStep, changed: boolean): string {
  if (kind === "edit")
    return "The file or the tool is not in the state that these edits assume; the message says which.";
  if (waits) return "What is being waited for may have stopped; whether it is still running would settle that.";
  return changed
    ? "The cause may lie outside what was changed; one observation that separates two explanations would show where."
    : "Another try is likely to end the same way until the condition that the message names has changed.";
}
