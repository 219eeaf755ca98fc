// Scores the built program beside other agents' loop rules, and fails if a figure has fallen.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { EVAL, evalSets, ROOT } from "./support/source.mjs";

/** Just under the figures in docs/detection.md: a vector may differ in its last digits from one processor to another. */
const FLOORS = {
  labelled: ({ f1 }) => f1 >= 0.58,
  ordinary: ({ per1000 }) => per1000 <= 0.5,
  solved: ({ per1000 }) => per1000 <= 1.4,
  scenarios: ({ inTime, falseAlarms, wrongRegime }) => inTime >= 17 && falseAlarms <= 4 && wrongRegime === 0,
  invented: ({ inTime, falseAlarms }) => inTime >= 181 && falseAlarms <= 4,
};

const { path } = await evalSets();
const home = mkdtempSync(join(tmpdir(), "attractor-bench-"));
const env = { PATH: process.env.PATH, HOME: home, ATTRACTORFLOW_CACHE: process.env.ATTRACTORFLOW_CACHE };
const rows = {};
for (const [set, holds] of Object.entries(FLOORS)) {
  const args = [join(EVAL, "score.mjs"), "--json", "--cli", "node dist/cli.js", path(set)];
  const { scores } = JSON.parse(execFileSync(process.execPath, args, { cwd: ROOT, env, encoding: "utf8" }));
  for (const [name, score] of Object.entries(scores)) rows[name] = { ...rows[name], ...columns(set, score) };
  if (holds(scores.AttractorFlow)) continue;
  console.error(`The figures for ${set} have fallen: ${JSON.stringify(scores.AttractorFlow)}`);
  process.exitCode = 1;
}
rmSync(home, { recursive: true });
console.table(rows);

function columns(set, { f1, recall, precision, per1000, inTime, clear, falseAlarms }) {
  if (set === "labelled") return { F1: f1.toFixed(2), recall: recall.toFixed(2), precision: precision.toFixed(2) };
  return { [set]: clear > 0 ? `${inTime}/${clear}, ${falseAlarms} false` : per1000.toFixed(2) };
}
