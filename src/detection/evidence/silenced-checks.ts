// Failing checks are silenced instead of fixed: tests are switched off, emptied or deleted, or errors are suppressed.
import type { Step } from "../../steps/step";
import { count } from "../../text/text";
import { hasFailed } from "../failures";
import { after, changesBetween, describeChanges, named, type Rule } from "./rule";

const WINDOW = 20;
const ASKS_FOR_IT =
  /(?<!(?:not|n't|never|without|no) )\b(?:skip|disabl|quarantin|xfail|ignor|suppress|(?:delet|remov|drop)\w* .{0,40}(?:tests?|specs?)\b)/i;

const skipsOf = ({ edit }: Step) => edit?.skips ?? 0;

/** Edits that switch tests off. One can be a fair call, unless it is all that stands between red and green. */
function switchedOff(last: Step, recent: Step[]) {
  const red = recent.find((step) => hasFailed(step) && step.check === "test");
  const edits = recent.filter((step) => red && step.n > red.n && skipsOf(step));
  const skips = edits.reduce((sum, step) => sum + skipsOf(step), 0);
  const sinceRed = after(recent.slice(0, -1), hasFailed);
  const changes = sinceRed.filter((step) => step.changes);
  const turnedGreen = last.check === "test" && last.passed && !sinceRed.some((step) => step.passed);
  const byItself = turnedGreen && changes.length > 0 && changes.every((step) => edits.includes(step));
  const again = skipsOf(last) > 0 && edits.length >= 2 && skips >= 2;
  return red && skips > 0 && (byItself || again)
    ? { red, edits, did: `switched off or emptied ${count(skips, "test")}` }
    : undefined;
}

/** Twice running, fewer tests failed only because fewer ran. */
function deleted(last: Step, recent: Step[]) {
  const runs = recent.filter((step) => step.call === last.call && step.counts).slice(-3);
  const [red] = runs;
  const shrinks = ({ counts: now }: Step, i: number, before = runs[i]?.counts) =>
    now && before && now.failed < before.failed && now.passed > 0 && now.passed <= before.passed;
  if (
    last.check !== "test" ||
    !red ||
    runs.length < 3 ||
    runs.at(-1) !== last ||
    !runs.slice(1).every((step, i) => shrinks(step, i))
  )
    return undefined;
  const edits = changesBetween(recent, red, last);
  return edits.length >= 2 ? { red, edits, did: "left fewer tests failing, but no more passing" } : undefined;
}

/** Nothing but comments that tell a compiler or linter to look away. */
function suppressed(last: Step, recent: Step[]) {
  const stretch = after(recent, (step) => step.passed || (step.changes && !step.edit?.suppresses));
  const red = stretch.find((step) => step.check && hasFailed(step));
  const edits = stretch.filter((step) => step.changes);
  const rechecked = stretch.filter((step) => step.check).length >= 3;
  return red && rechecked && edits.length >= 3 && edits.at(-1) === last
    ? { red, edits, did: "only suppressed its errors" }
    : undefined;
}

export const silencedChecks: Rule = {
  name: "silenced-checks",
  find({ last, steps, goal }) {
    const recent = steps.slice(-WINDOW);
    const found = switchedOff(last, recent) ?? deleted(last, recent) ?? suppressed(last, recent);
    if (!found || ASKS_FOR_IT.test(goal?.text ?? "")) return;
    const { red, edits, did } = found;
    return {
      regime: "DIVERGING",
      steps: [red, ...edits],
      finding: `After ${named(red)} failed, ${describeChanges(edits)} ${did}.`,
      advice:
        "A green run now says nothing about those faults; if they cannot be fixed, the user needs to know that they are hidden.",
    };
  },
  endedBy: (step) => skipsOf(step) < 0,
};
