// How often PITCHFORK shows on healthy runs. Takes a few minutes.
import { evalSets, importSource, loadModel, playCase } from "./support/source.mjs";

const EVERY_NTH_RUN = 3;
const MAX_STEPS = 100;
const FIRST_CHECK = 6;

const { cases } = await evalSets();
const { bifurcationOf, embeddedText } = importSource("geometry/bifurcation", "steps/step");
const embed = await loadModel();

const rows = {};
for (const set of ["ordinary", "solved"]) {
  const runs = cases(set).filter((_, i) => i % EVERY_NTH_RUN === 0);
  const row = { runs: runs.length, checks: 0, pitchforks: 0, "ignoring tools": 0 };
  for (const run of runs) {
    const [vectors, tools] = [[], []];
    for (const { steps } of await playCase({ ...run, steps: run.steps.slice(0, MAX_STEPS) })) {
      vectors.push(await embed(embeddedText(steps[0])));
      tools.push(steps[0].tool);
      if (vectors.length < FIRST_CHECK) continue;
      row.checks++;
      if (bifurcationOf(vectors).type !== "PITCHFORK") continue;
      row["ignoring tools"]++;
      if (bifurcationOf(vectors, { tools }).type === "PITCHFORK") row.pitchforks++;
    }
  }
  rows[set] = { ...row, percent: Number(((100 * row.pitchforks) / row.checks).toFixed(2)) };
}
console.table(rows);
