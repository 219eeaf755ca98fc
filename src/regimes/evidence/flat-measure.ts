// The number that the user asked to improve has stopped moving.
import { MEASURES } from "../../steps/measures";
import { quote } from "../../steps/text";
import { attemptsAmong, named, type Rule } from "./rule";

const RUNS = 5;
const LEAST_GAIN = 0.01;
// Timings jitter more than scores do.
const LEAST_GAIN_IN_TIME = 0.03;

export const flatMeasure: Rule = {
  name: "flat-measure",
  find({ last, steps, goal }) {
    const direction = MEASURES[goal?.measure ?? ""]?.direction;
    if (!last.measure || !direction) return;
    const program = (label: string) => label.split(" -")[0];
    const measured = steps.filter((step) => step.measure && program(step.label) === program(last.label));
    const tried = attemptsAmong(measured, steps);
    // An attempt is an edit, or other arguments.
    const runs = measured.filter((step, i) => tried.includes(step) || step.call !== measured[i - 1]?.call).slice(-RUNS);
    const start = runs[0]?.measure;
    if (!start || runs.length < RUNS || runs.at(-1) !== last) return;
    const gain = Math.max(...runs.map(({ measure = start }) => direction * (measure.value - start.value)));
    if (gain > start.value * (goal?.measure === "time" ? LEAST_GAIN_IN_TIME : LEAST_GAIN)) return;
    return {
      regime: "PLATEAU",
      steps: runs,
      finding: `Over ${RUNS - 1} attempts, ${named(last)} has gone from ${quote(start.text)} to ${quote(last.measure.text)}, with no real gain in between.`,
      advice:
        "Changes of this kind are not what limits it; one measurement of where the remainder comes from would show what does.",
    };
  },
};
