// Each change breaks more, while what failed before still fails. Errors that a fix uncovers replace the old ones instead.
import { type FailedStep, hasFailed } from "../failures";
import { attemptsAmong, changesBetween, describeChanges, named, type Rule } from "./rule";

const RUNS = 4;

const worsens = (before: FailedStep, now: FailedStep) =>
  now.failure.size > before.failure.size &&
  // New tests that fail are the red of red-green; regressions come out of the tests that passed.
  (before.counts?.passed
    ? (now.counts?.passed ?? 0) < before.counts.passed
    : before.failure.keys.some((key) => now.failure.keys.includes(key)));

export const growingFailures: Rule = {
  name: "growing-failures",
  find({ last, steps }) {
    if (!hasFailed(last) || !last.check) return;
    const runs = attemptsAmong(
      steps.filter((step) => step.call === last.call),
      steps,
    ).slice(-RUNS);
    if (runs.length < RUNS || runs.at(-1) !== last || !runs.every(hasFailed)) return;
    if (!runs.slice(1).every((step, i) => worsens(runs[i] ?? step, step))) return;
    return {
      regime: "DIVERGING",
      steps: runs,
      failing: last,
      finding: `Failures in ${named(last)} have grown ${runs.map((step) => step.failure.size).join(", ")} across ${describeChanges(changesBetween(steps, runs[0] ?? last, last))}.`,
      advice:
        "The later changes may be patching damage from the first; the state before it is the better place to start from.",
    };
  },
};
