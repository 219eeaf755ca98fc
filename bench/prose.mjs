// Records runs of states through the library, and prints how their regimes, forks and basin depths come out.
// Needs `npm run build`. The batches in bench/prose/ are model-written and model-labelled.
// Usage: node bench/prose.mjs [--faults] [--json] BATCH.json
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { loadLibrary } from "./support/library.mjs";

const flag = { type: "boolean" };
const { values, positionals } = parseArgs({ options: { faults: flag, json: flag }, allowPositionals: true });
if (positionals.length !== 1) throw new Error("Name one batch, such as bench/prose/batch4.json.");
const { createMonitor, REGIMES } = loadLibrary();
const NAMES = REGIMES.filter((regime) => regime !== "UNKNOWN");

async function play(run) {
  const monitor = createMonitor({ mode: "steer" });
  let steered = false;
  for (const state of run.states) {
    const { steer } = await monitor.recordState(state, run.goal);
    steered ||= steer !== null;
  }
  const { regime: named, reason } = await monitor.getRegime();
  const { depth } = await monitor.getBasinDepth();
  const { type } = await monitor.detectBifurcation();
  return { ...run, named, reason, steered, depth, forked: type === "PITCHFORK" };
}

const results = [];
for (const run of JSON.parse(readFileSync(positionals[0], "utf8"))) results.push(await play(run));

const share = (runs, holds) => [runs.filter(holds).length, runs.length];
const where = (field, ...wanted) => results.filter((run) => wanted.includes(run[field]));
const row = (written) =>
  NAMES.map((name) => [name, where("regime", written).filter(({ named }) => named === name).length]);
const matrix = Object.fromEntries(NAMES.map((written) => [written, Object.fromEntries(row(written))]));
const unsettled = where("regime", "EXPLORING", "OSCILLATING", "DIVERGING");
const pairs = where("regime", "CONVERGING").flatMap((settled) => unsettled.map((other) => [settled, other]));
const figures = {
  "regimes right": share(where("regime", ...NAMES), ({ regime, named }) => regime === named),
  "troubled runs steered": share(where("troubled", true), ({ steered }) => steered),
  "healthy runs steered": share(where("troubled", false), ({ steered }) => steered),
  "forks found": share(where("fork", true), ({ forked }) => forked),
  "false forks": share(where("fork", false), ({ forked }) => forked),
  "pairs with the converging run deeper": share(pairs, ([settled, other]) => settled.depth > other.depth),
};

if (values.json) console.log(JSON.stringify({ matrix, ...figures }));
else {
  console.log("Rows are as written, columns as named.");
  console.table(matrix);
  for (const [name, [count, total]] of Object.entries(figures)) console.log(`${name}: ${count} of ${total}`);
}
for (const { goal, regime, named, reason, troubled, steered, fork, forked } of values.faults ? results : []) {
  if (regime && regime !== named) console.log(`${goal}: ${regime} was named ${named}. ${reason}`);
  if (troubled === false && steered) console.log(`${goal}: a healthy run was steered.`);
  if (fork !== undefined && fork !== forked) console.log(`${goal}: ${fork ? "a fork was missed" : "a false fork"}.`);
}
