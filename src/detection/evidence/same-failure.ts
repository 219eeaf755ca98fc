// One failure survives several attempts: plain retries, reworded ones, or different edits.
import type { Step } from "../../steps/step";
import { quote } from "../../text/text";
import { clears, type FailedStep, hasFailed, isSameFailure, isTransient } from "../failures";
import { after, changesBetween, describeChanges, named, type Rule, type Scene, triesAmong } from "./rule";

const WINDOW = 20;
// A misused tool is not a loop while other work goes on in between.
const MISUSE_WINDOW = 8;
const TRIES = 4;
const PLAIN_RETRIES = 3;
const LOG_READER = /\blogs?\b|journalctl/;
const BACK_OFF_TRIES = 7;

/** The appearances of the last step's failure since it was last seen to be gone. */
export function appearances({ last, steps }: Scene): FailedStep[] {
  if (!hasFailed(last)) return [];
  const window = last.kind === "run" || last.kind === "edit" || last.waits ? WINDOW : MISUSE_WINDOW;
  const recent = after(steps.slice(-window), (step) => clears(step, last));
  return triesAmong(
    recent
      .filter(hasFailed)
      .filter((step) => isSameFailure(step, last) && !recent.some((later) => later.n > step.n && clears(later, step))),
  );
}

/** Less than a whole try if it is a look at the failure: the output of a print just added, or a log with news in it. */
function weigh(run: FailedStep, steps: Step[]): number {
  // Logs that are read through different filters will show the same errors.
  const isNewCall = !steps.some((step) => step.n < run.n && step.call === run.call);
  if (isNewCall && !run.flagged && !run.waits && LOG_READER.test(run.label)) return 0;
  if (run.fresh === 0) return 1;
  const before = steps.findLast((step) => step.n < run.n && (step.changes || step.failure));
  // The same mistake, found in one package after another, is batch work.
  if (run.check && run.fresh > run.lines / 2 && isNewCall) return 0;
  if (before?.changes) return before.edit?.probe ? 0.5 : 1;
  if (run.flagged || run.check) return 1;
  return run.fresh >= run.lines / 3 ? 0 : 0.5;
}

export const sameFailure: Rule = {
  name: "same-failure",
  find(scene) {
    const { last, steps, goal } = scene;
    const same = appearances(scene);
    const [first] = same;
    if (!first || !hasFailed(last) || same.length < PLAIN_RETRIES) return;
    const changes = changesBetween(steps, first, last);
    const tries = same.reduce((sum, step) => sum + (step === first ? 1 : weigh(step, steps)), 0);
    const backsOff = steps.some((step) => step.waits && step.n > first.n) && isTransient(last.failure);
    const isPlainRetry =
      changes.length === 0 && !last.check && !last.waits && (last.kind === "run" || last.kind === "tool");
    if (tries < (backsOff ? BACK_OFF_TRIES : isPlainRetry ? PLAIN_RETRIES : TRIES)) return;
    if (changes.length === 0 && same.length <= (goal?.repeats ?? 0)) return;

    const verb = last.flagged || last.check ? "failed the same way" : "shown the same error";
    const subject = same.every((step) => step.label === last.label)
      ? `${named(last)} has ${verb} ${same.length} times`
      : `${same.length} calls, most recently ${named(last)}, have ${verb}`;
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
  if (kind === "edit") return "These edits assume something about the file that is not so; the message says what.";
  if (waits) return "What is being waited for may have stopped; whether it is still running would settle that.";
  return changed && kind === "run"
    ? "The cause may lie outside what was changed; one observation that separates two explanations would show where."
    : "Another try is likely to end the same way until the condition that the message names has changed.";
}
