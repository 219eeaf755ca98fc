// How well each geometric figure tells trouble from other work in real tool calls, and whether steering on a low
// return distance as well would raise F1. Needs `npm run build`, and takes a few minutes.
import { loadLibrary } from "./support/library.mjs";
import { evalSets } from "./support/source.mjs";

const FIRST_STEP = 9;
const LIMITS = [0, 0.05, 0.1, 0.2, 0.3];

const { cases, score } = await evalSets();
const { createMonitor } = loadLibrary();

async function readingsOf({ goal, steps, episodes, judgedFrom = 1 }) {
  const monitor = createMonitor({ mode: "steer" });
  const readings = [];
  if (goal) await monitor.prompt(goal);
  for (const [i, { tool, input, output, error, prompt }] of steps.entries()) {
    const step = i + 1;
    if (prompt) await monitor.prompt(prompt);
    const { steer } = await monitor.toolCalls([{ tool, input, output, failed: Boolean(error) }]);
    const judged = step >= Math.max(judgedFrom, FIRST_STEP);
    const troubled = episodes.some(({ clear, by, to }) => clear && step >= by && step <= to);
    readings.push({ ...(judged && (await monitor.getLyapunov())), step, steer, troubled });
  }
  return readings;
}

const runs = cases("labelled");
const readings = [];
for (const run of runs) readings.push(await readingsOf(run));

/** The chance that the figure is lower at a step in trouble than at another. */
function areaUnderCurve(figure) {
  const measured = readings.flat().filter((reading) => typeof reading[figure] === "number");
  const [bad, good] = [true, false].map((wanted) =>
    measured.filter(({ troubled }) => troubled === wanted).map((reading) => reading[figure]),
  );
  let wins = 0;
  for (const low of bad) for (const high of good) wins += (Math.sign(high - low) + 1) / 2;
  const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
  const area = Number((wins / (bad.length * good.length)).toFixed(2));
  return { steps: measured.length, area, "median in trouble": median(bad), "median otherwise": median(good) };
}

function withAlarmsUnder(limit) {
  const speaks = ({ steer, returnDistance }) => steer || (returnDistance ?? limit) < limit;
  const { f1, recall, precision } = score(runs, (_, n) => readings[n].filter(speaks).map(({ step }) => step));
  return {
    "return distance under": limit,
    f1: f1.toFixed(3),
    recall: recall.toFixed(3),
    precision: precision.toFixed(3),
  };
}

console.table(
  Object.fromEntries(["returnDistance", "velocity", "lambda"].map((figure) => [figure, areaUnderCurve(figure)])),
);
console.table(LIMITS.map(withAlarmsUnder));
