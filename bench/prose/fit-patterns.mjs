// Fits src/detection/prose/patterns.json. With --validate it writes nothing: it leaves out each batch in turn, with a
// third of the real sessions, and scores the whole classifier on what was left out. Judge a change by that alone.
// Needs `npm run build` and the evaluation data. Usage: node bench/prose/fit-patterns.mjs [--validate [--faults]]
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { importSource, loadModel, ROOT } from "../support/source.mjs";
import { BATCHES, examplesOf, isTroubled, labelledRuns } from "./examples.mjs";
import { fitSoftmax } from "./regression.mjs";

/** The centre has many coordinates, which mostly carry the subject, so they are held closer to 0. */
const PENALTY = { figure: 1.5, coordinate: 50 };

const flag = { type: "boolean" };
const { values } = parseArgs({ options: { validate: flag, faults: flag } });
const { classifyProse, encodeVector, featuresOf, PATTERNS } = importSource(
  ...["classify", "features", "patterns"].map((name) => `detection/prose/${name}`),
  "embedding/vector",
);
const patterns = Object.keys(PATTERNS);
const short = (value) => Number(value.toFixed(3));

function modelFor(runs) {
  const examples = examplesOf(runs).map((example) => ({ ...example, ...featuresOf(example.states, example.goal) }));
  const names = Object.keys(examples[0].figures);
  const rows = examples.map(({ figures, centre, allowed, weight }) => ({
    inputs: [...Object.values(figures), ...centre],
    allowed: patterns.map((pattern) => allowed.includes(pattern)),
    weight,
  }));
  const penalties = rows[0].inputs.map((_, j) => (j < names.length ? PENALTY.figure : PENALTY.coordinate));
  const fitted = fitSoftmax(rows, penalties).map(({ offset, weights }) => {
    const direction = weights.slice(names.length);
    return {
      offset: short(offset),
      figures: Object.fromEntries(names.map((name, j) => [name, short(weights[j])])),
      scale: short(Math.hypot(...direction)),
      direction: encodeVector(Float32Array.from(direction)),
    };
  });
  return Object.fromEntries(patterns.map((pattern, k) => [pattern, fitted[k]]));
}

function play(run, model) {
  const options = { window: 8, goal: run.goal, texts: run.states.map(({ text }) => text), model };
  const points = run.states.map(({ point }) => point);
  const verdicts = points.map((_, i) => classifyProse(points.slice(0, i + 1), options));
  return { ...run, last: verdicts.at(-1), alarm: verdicts.find(({ troubled }) => troubled) };
}

function validate(runs, batch) {
  const model = modelFor(runs.filter((run) => run.batch !== batch));
  const results = runs.filter((run) => run.batch === batch).map((run) => play(run, model));
  const isRight = ({ regime, last }) => regime === last.regime;
  for (const run of values.faults ? results : []) {
    const fault = run.regime && !isRight(run) ? run.last : !isTroubled(run) && run.alarm;
    if (fault) console.log(`${run.allowed}: ${fault.reason}\n  ${run.states.map(({ text }) => text).join(" | ")}`);
  }
  const share = (among, holds) => `${results.filter(among).filter(holds).length} of ${results.filter(among).length}`;
  const alarmed = ({ alarm }) => alarm;
  return {
    "left out": batch,
    "regimes right": share(({ regime }) => regime, isRight),
    "alarms in troubled runs": share(isTroubled, alarmed),
    "in healthy runs": share((run) => !isTroubled(run) && !run.real, alarmed),
    "in real runs": share(({ real }) => real, alarmed),
  };
}

const runs = await labelledRuns(await loadModel());
if (values.validate) console.table(BATCHES.map((batch) => validate(runs, batch)));
else writeFileSync(join(ROOT, "src/detection/prose/patterns.json"), `${JSON.stringify(modelFor(runs), null, 2)}\n`);
