// How often real self-descriptions draw a steer when recorded as prose. Needs `npm run build`.
// Usage: node bench/real-prose.mjs [--faults]
import { evalSets, importSource, loadModel } from "./support/source.mjs";

const { cases } = await evalSets();
const { Monitor, trajectoryInMemory } = importSource("monitor/monitor", "monitor/store");

const halves = ["tuning", "kept aside"].map((half) => ({ half, runs: 0, states: 0, troubled: 0, steers: 0 }));
for (const [i, { id, goal, steps }] of cases("ordinary").entries()) {
  const store = trajectoryInMemory({ sessionId: "bench", agentId: null, project: null });
  const monitor = new Monitor(store, { mode: "steer", capacity: 100, window: 8, model: loadModel });
  const row = halves[i % 2];
  const said = [];
  if (goal) await monitor.observe({ type: "prompt", text: goal, at: 1 });
  for (const { tool, input, prompt } of steps) {
    if (prompt) await monitor.observe({ type: "prompt", text: prompt, at: 1 });
    if (tool !== "Bash" || !input.description) continue;
    const { steer } = await monitor.state(input.description, 1);
    said.push(input.description);
    if (store.read().episodes.at(-1)?.last === said.length) row.troubled++;
    if (steer) row.steers++;
    if (steer && process.argv.includes("--faults"))
      console.log([`${id}: ${steer.text}`, ...said.slice(-9)].join("\n  "));
  }
  row.runs += Number(said.length > 0);
  row.states += said.length;
}
console.table(halves.map((row) => ({ ...row, "per 1,000": Number(((1000 * row.steers) / row.states).toFixed(1)) })));
