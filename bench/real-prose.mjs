// How often real self-descriptions draw a steer when recorded as prose. Needs `npm run build`.
// Usage: node bench/real-prose.mjs [--faults]
import { loadLibrary } from "./support/library.mjs";
import { evalSets } from "./support/source.mjs";

const { cases } = await evalSets();
const { createMonitor } = loadLibrary();

const halves = ["tuning", "kept aside"].map((half) => ({ half, runs: 0, states: 0, troubled: 0, steers: 0 }));
for (const [i, { id, goal, steps }] of cases("ordinary").entries()) {
  const monitor = createMonitor({ mode: "steer" });
  const row = halves[i % 2];
  const said = [];
  if (goal) await monitor.prompt(goal);
  for (const { tool, input, prompt } of steps) {
    if (prompt) await monitor.prompt(prompt);
    if (tool !== "Bash" || !input.description) continue;
    const { steer, troubled } = await monitor.recordState(input.description);
    said.push(input.description);
    if (troubled) row.troubled++;
    if (steer) row.steers++;
    if (steer && process.argv.includes("--faults")) console.log([`${id}: ${steer}`, ...said.slice(-9)].join("\n  "));
  }
  row.runs += Number(said.length > 0);
  row.states += said.length;
}
console.table(halves.map((row) => ({ ...row, "per 1,000": Number(((1000 * row.steers) / row.states).toFixed(1)) })));
