// Each change breaks more, while what failed before still fails. Errors that a fix uncovers replace the old ones instead.
import { type FailedStep, hasFailed, overlap } from "../failures";
import { attemptsAmong, changesBetween, describeChanges, isTestFile, named, type Rule } from "./rule";

const RUNS = 4;

const passed = ({ counts }: FailedStep) => counts?.passed ?? 0;

const worsens = (before: FailedStep, now: FailedStep) =>
  now.failure.size > before.failure.size &&
  (passed(now) < passed(before) || (passed(now) === passed(before) && overlap(before.failure, now.failure) > 0));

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
    const changes = changesBetween(steps, runs[0] ?? last, last);
    // New tests that fail are the red of red-green.
    if (changes.every(({ file }) => isTestFile(file))) return;
    return {
      regime: "DIVERGING",
      steps: runs,
      failing: last,
      finding: `Failures in ${named(last)} have grown ${runs.map((step) => step.failure.size).join(", ")} across ${describeChanges(changes)}.`,
      advice:
        "The later changes may be patching damage from the first; the state before it is the better place to start from.",
    };
  },
};
