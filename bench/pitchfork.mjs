// How often real runs of tool calls are called a fork, and whether a fork marks trouble. Needs `npm run build`.
import { loadLibrary } from "./support/library.mjs";
import { evalSets } from "./support/source.mjs";

const EVERY = 10;
const MAX_STEPS = 100;

const { cases } = await evalSets();
const { createMonitor } = loadLibrary();

/** What the tool says at every tenth step. */
async function checksOf({ goal, steps, episodes = [], judgedFrom = 1 }) {
  const monitor = createMonitor({ mode: "observe" });
  const checks = [];
  if (goal) await monitor.prompt(goal);
  for (const [i, { tool, input, output, error, prompt }] of steps.slice(0, MAX_STEPS).entries()) {
    const step = i + 1;
    if (prompt) await monitor.prompt(prompt);
    await monitor.toolCalls([{ tool, input, output, failed: Boolean(error) }]);
    if (step % EVERY !== 0 || step < judgedFrom) continue;
    const { type } = await monitor.detectBifurcation();
    checks.push({
      forked: type === "PITCHFORK",
      troubled: episodes.some(({ from, to }) => step >= from && step <= to),
    });
  }
  return checks;
}

const rows = {};
for (const set of ["ordinary", "solved", "labelled"]) {
  // A third of the unlabelled runs, and not the third that the thresholds were chosen on.
  const chosen = cases(set).filter((_, i) => set === "labelled" || i % 3 === 0);
  const runs = [];
  for (const run of chosen) runs.push(await checksOf(run));
  const checks = runs.flat();
  const forks = checks.filter(({ forked }) => forked);
  const inTrouble = (some) => some.filter(({ troubled }) => troubled).length;
  rows[set] = {
    runs: runs.filter((run) => run.length > 0).length,
    "with a fork": runs.filter((run) => run.some(({ forked }) => forked)).length,
    checks: checks.length,
    forks: forks.length,
    ...(set === "labelled" && { "checks in trouble": inTrouble(checks), "forks in trouble": inTrouble(forks) }),
  };
}
console.table(rows);
