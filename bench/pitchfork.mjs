// How often PITCHFORK shows on healthy runs. Needs ../shared/eval and `npm run build`; takes a few minutes.
// Usage: node bench/pitchfork.mjs [N], to read every Nth run (default 3).
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const at = (path) => new URL(path, import.meta.url);
const every = Number(process.argv[2] ?? 3);
const MAX_STEPS = 100;
const FIRST_CHECK = 6;

if (!Number.isInteger(every) || every < 1) throw new Error("N must be a whole number, 1 or more");
if (!existsSync(at("../../shared/eval"))) {
  console.log("Skipped: ../shared/eval is not there.");
  process.exit(0);
}

process.env.ATTRACTORFLOW_CACHE ??= fileURLToPath(at("../.cache"));
const { readCases } = await import(at("../../shared/eval/cases.mjs"));
const embed = await (await import(at("../dist/embedding-model.js"))).default.loadModel();
const entryPoints = [fileURLToPath(at("../src/dynamics/bifurcation.ts"))];
const [bundle] = buildSync({ entryPoints, bundle: true, format: "esm", write: false }).outputFiles;
const { bifurcationOf } = await import(`data:text/javascript,${encodeURIComponent(bundle.text)}`);

/** Close to what the monitor embeds: the call, then its failure lines or else the start of its output. */
function textOf({ tool, input, output, error }) {
  const subject = String(input.command ?? input.file_path ?? input.path ?? input.pattern ?? "").slice(0, 200);
  const lines = error || tool === "Bash" ? output.split("\n") : [];
  const failures = lines.filter((line) => /\b(error|fail(ed|ure)?|panic|exception)\b/i.test(line));
  return `${tool} ${subject}\n${(failures.join("\n") || output).slice(0, 300)}`;
}

const rows = {};
for (const set of ["ordinary", "solved"]) {
  const runs = readCases(fileURLToPath(at(`../../shared/eval/${set}.jsonl.gz`))).filter((_, i) => i % every === 0);
  const row = { runs: runs.length, checks: 0, pitchforks: 0, "ignoring tools": 0 };
  for (const { steps } of runs) {
    const [vectors, tools] = [[], []];
    for (const step of steps.slice(0, MAX_STEPS)) {
      vectors.push(await embed(textOf(step)));
      tools.push(step.tool);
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
