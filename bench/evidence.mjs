// What each kind of evidence, and the vectors, contribute: the benchmark's figures with that one taken out.
import { evalSets, importSource, loadModel, playCase } from "./support/source.mjs";

const { cases, score, wrongRegimes } = await evalSets();
const { RULES } = importSource("detection/evidence/rules");
const sets = Object.fromEntries(
  ["labelled", "ordinary", "solved", "scenarios", "invented"].map((set) => [set, cases(set)]),
);

async function figures(options) {
  const scores = {};
  for (const [set, runs] of Object.entries(sets)) {
    const steers = [];
    for (const run of runs) steers.push((await playCase(run, options)).flatMap(({ steer }) => steer ?? []));
    scores[set] = {
      ...score(runs, (_, n) => steers[n].map(({ step }) => step)),
      wrong: wrongRegimes(runs, steers).length,
    };
  }
  const { labelled, ordinary, solved, scenarios, invented } = scores;
  return {
    F1: labelled.f1.toFixed(3),
    "in time": labelled.inTime,
    "false alarms": labelled.falseAlarms,
    ordinary: ordinary.falseAlarms,
    solved: solved.falseAlarms,
    scenarios: scenarios.inTime - scenarios.wrong,
    invented: invented.inTime - invented.wrong,
  };
}

let loads = 0;
const countingModel = () => ++loads && loadModel();
const rows = {
  "(nothing)": await figures({ model: countingModel }),
  "(vectors)": await figures({ model: async () => undefined }),
};
for (const rule of RULES) rows[rule.name] = await figures({ rules: RULES.filter((other) => other !== rule) });
console.table(rows);
console.log(
  `A rule asked for the model at ${loads} of ${
    Object.values(sets)
      .flat()
      .flatMap(({ steps }) => steps).length
  } steps.`,
);
