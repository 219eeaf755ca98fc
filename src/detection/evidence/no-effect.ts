// Edit after edit leaves a program's output exactly as it was. The output need not look like an error to be wrong.
import { quote } from "../../text/text";
import { after, attemptsAmong, changesBetween, describeChanges, named, type Rule, sincePrompt } from "./rule";

const WINDOW = 16;
const RUNS = 4;
const ALL_WELL =
  /\b(?:ok|pass\w*|succe\w+|done|complete\w*|clean|valid|healthy|up.to.date|no (?:issues|errors|problems|changes))\b|[✓✔✅]/i;
const ASKS_FOR_NO_CHANGE =
  /\b(?:refactor|renam|clean|tidy|simplif|split|extract|migrat|port|convert|without chang|same (?:output|behaviou?r))/i;

export const noEffect: Rule = {
  name: "no-effect",
  find({ last, steps, goal }) {
    if (last.kind !== "run" || last.failure || last.check || last.changes || last.lines === 0) return;
    const calls = sincePrompt(steps.slice(-WINDOW)).filter((step) => step.call === last.call);
    const runs = attemptsAmong(
      after(calls, (step) => step.result !== last.result),
      steps,
    );
    if (runs.length < RUNS || runs.at(-1) !== last || last.label.startsWith("git ") || ALL_WELL.test(last.excerpt))
      return;
    const changes = changesBetween(steps, runs[0] ?? last, last);
    // Checking after each of many files is batch work.
    if (new Set(changes.map(({ file }) => file)).size > 2 || !goal || ASKS_FOR_NO_CHANGE.test(goal.text.slice(0, 400)))
      return;
    // Times are masked, so a benchmark would seem to stand still.
    if (
      last.measure ||
      /bench|perf|time|hyperfine/.test(last.label) ||
      (last.lines < 3 && /\d ?[mµn]?s\b/.test(last.excerpt))
    )
      return;
    return {
      regime: "STUCK",
      steps: runs,
      finding: `${named(last)} has printed the same ${runs.length} times, across ${describeChanges(changes)}: ${quote(last.excerpt, 100)}.`,
      advice:
        "If the edits were meant to change that, the edited code may not be what runs; one print from it would show.",
    };
  },
};
