// Scores the built program beside other agents' loop rules, and fails if a figure has fallen.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { EVAL, evalSets, ROOT } from "./support/source.mjs";

/** The figures in docs/detection.md, less their noise. With 57 episodes, that of the unseen set is 0.05. */
const FLOORS = {
  unseen: ({ f1, precision }) => f1 >= 0.7 && precision >= 0.7,
  labelled: ({ f1 }) => f1 >= 0.71,
  ordinary: ({ per1000 }) => per1000 <= 1,
  solved: ({ per1000 }) => per1000 <= 3,
  scenarios: ({ inTime, falseAlarms, wrongRegime }) => inTime >= 22 && falseAlarms <= 1 && wrongRegime === 0,
  invented: ({ inTime, falseAlarms }) => inTime >= 168 && falseAlarms <= 22,
};

const { path } = await evalSets();
const home = mkdtempSync(join(tmpdir(), "attractor-bench-"));
const env = { PATH: process.env.PATH, HOME: home, ATTRACTORFLOW_CACHE: process.env.ATTRACTORFLOW_CACHE };
const rows = {};
const agents = {};
for (const [set, holds] of Object.entries(FLOORS)) {
  const args = [join(EVAL, "score.mjs"), "--json", "--cli", "node dist/cli.js", path(set)];
  const { scores, parts } = JSON.parse(execFileSync(process.execPath, args, { cwd: ROOT, env, encoding: "utf8" }));
  for (const [name, score] of Object.entries(scores)) rows[name] = { ...rows[name], ...columns(set, score) };
  for (const [name, score] of Object.entries(parts)) agents[name] = { ...agents[name], ...columns(set, score) };
  if (holds(scores.AttractorFlow)) continue;
  console.error(`The figures for ${set} have fallen: ${JSON.stringify(scores.AttractorFlow)}`);
  process.exitCode = 1;
}
rmSync(home, { recursive: true });
console.table(rows);
console.table(agents);

function columns(set, { f1, recall, precision, per1000, inTime, clear, falseAlarms }) {
  if (set === "labelled") return { "labelled F1": f1.toFixed(2) };
  if (set === "unseen") return { F1: f1.toFixed(2), recall: recall.toFixed(2), precision: precision.toFixed(2) };
  return { [set]: clear > 0 ? `${inTime}/${clear}, ${falseAlarms} false` : per1000.toFixed(2) };
}
