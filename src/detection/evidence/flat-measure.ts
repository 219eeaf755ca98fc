// The number that the user asked to improve has stopped moving.
import { quote } from "../../text/text";
import { attemptsAmong, named, type Rule, withoutFlags } from "./rule";

const RUNS = 5;

export const flatMeasure: Rule = {
  name: "flat-measure",
  find({ last, steps }) {
    if (!last.measure) return;
    const measured = steps.filter((step) => step.measure && withoutFlags(step) === withoutFlags(last));
    const edited = attemptsAmong(measured, steps);
    // An attempt is an edit, or other arguments.
    const runs = measured
      .filter((step, i) => edited.includes(step) || step.call !== measured[i - 1]?.call)
      .slice(-RUNS);
    const start = runs[0]?.measure;
    if (!start || runs.length < RUNS || runs.at(-1) !== last) return;
    if (runs.some(({ measure = start }) => measure.value - start.value > Math.abs(start.value) * start.noise)) return;
    return {
      regime: "PLATEAU",
      steps: runs,
      finding: `Over ${RUNS - 1} attempts, ${named(last)} has gone from ${quote(start.text)} to ${quote(last.measure.text)}, with no real gain in between.`,
      advice:
        "Changes of this kind are not what limits it; one measurement of where the remainder comes from would show what does.",
    };
  },
};
