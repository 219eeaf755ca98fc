// Feeds seeded synthetic runs of each regime to the real monitor, and prints the confusion matrices. Needs `npm run build`.
// Usage: node bench/simulation.mjs [--noise 0,0.2,0.6] [--runs 40] [--seed 1] [--faults] [--json]
import { createHash } from "node:crypto";
import { parseArgs } from "node:util";
import { randomLcg } from "d3-random";
import { proseRun } from "./simulation/prose.mjs";
import { toolCallRun } from "./simulation/tool-calls.mjs";
import { TOPICS } from "./simulation/topics.mjs";
import { loadLibrary } from "./support/library.mjs";

const text = (initial) => ({ type: "string", default: initial });
const flag = { type: "boolean" };
const { values } = parseArgs({
  options: { noise: text("0,0.2,0.6"), runs: text("40"), seed: text("1"), faults: flag, json: flag },
});
const [levels, runs] = [values.noise.split(",").map(Number), Number(values.runs)];
if (!levels.every((noise) => noise >= 0 && noise <= 1)) throw new Error("--noise takes numbers from 0 to 1");
if (!Number.isInteger(runs) || runs < 1) throw new Error("--runs must be a whole number, 1 or more");

const { createMonitor, REGIMES } = loadLibrary();

const FORMS = {
  "tool calls": {
    generate: toolCallRun,
    feed: (monitor, { flagged, ...call }) => monitor.toolCalls([{ ...call, failed: flagged }]),
  },
  prose: { generate: proseRun, feed: (monitor, state) => monitor.recordState(state) },
};
// The cycling runs in prose repeat word for word, which deserves a steer.
const isHealthy = (form, regime) =>
  ["CONVERGING", "EXPLORING"].includes(regime) || (regime === "CYCLING" && form !== "prose");
const WRITTEN = REGIMES.filter((regime) => regime !== "UNKNOWN");

for (const form of Object.keys(FORMS)) {
  for (const noise of levels) {
    const results = [];
    for (const written of WRITTEN) for (let i = 0; i < runs; i++) results.push(await simulate(form, written, noise, i));
    report(form, noise, results);
  }
}

/** Each run has a stream of its own, so that more runs leave the earlier ones as they were. */
function randomness(name, noise) {
  const next = randomLcg(createHash("sha256").update(`${name} ${values.seed}`).digest().readUInt32BE() / 2 ** 32);
  const between = (low, high) => low + Math.floor(next() * (high - low + 1));
  return {
    between,
    pick: (items) => items[between(0, items.length - 1)],
    shuffled: (items) =>
      items
        .map((item) => [next(), item])
        .sort(([a], [b]) => a - b)
        .map(([, item]) => item),
    noisy: () => next() < noise,
  };
}

async function simulate(form, written, noise, run) {
  const random = randomness(`${run} ${form} ${written}`, noise);
  const topic = random.pick(TOPICS);
  const monitor = createMonitor({ mode: "steer" });
  await monitor.prompt(topic.goal);
  const outcomes = [];
  for (const step of FORMS[form].generate(written, topic, random)) outcomes.push(await FORMS[form].feed(monitor, step));
  const { regime, reason } = outcomes.at(-1);
  const steer = outcomes.find((outcome) => outcome.steer)?.steer;
  return { run, written, regime, reason, steer };
}

function report(form, noise, results) {
  const tally = (holds) => results.filter(holds).length;
  const row = (name) => ({
    ...Object.fromEntries(
      WRITTEN.map((named) => [named, tally(({ written, regime }) => written === name && regime === named)]),
    ),
    steered: tally(({ written, steer }) => written === name && steer),
  });
  const matrix = Object.fromEntries(WRITTEN.map((name) => [name, row(name)]));
  const right = tally(({ written, regime }) => written === regime);
  if (values.json) return console.log(JSON.stringify({ form, noise, runs: results.length, right, matrix }));
  console.log(`\n${form}, noise ${noise}: ${right} of ${results.length} right. Rows are as written, columns as named.`);
  console.table(matrix);
  for (const { run, written, regime, reason, steer } of values.faults ? results : []) {
    if (written !== regime) console.log(`${written} run ${run} was named ${regime}: ${reason}`);
    if (steer && isHealthy(form, written)) console.log(`${written} run ${run} was steered: ${steer}`);
  }
}
