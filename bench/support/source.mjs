// Lets a benchmark call the source's functions, with the built model.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { buildSync } from "esbuild";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const EVAL = join(ROOT, "../shared/eval");

process.env.ATTRACTORFLOW_CACHE ??= join(ROOT, ".cache");
const require = createRequire(join(ROOT, "package.json"));

export const loadModel = () => require("./dist/embedding-model.js").loadModel();

/** The exports of these modules under src/, together. */
export function importSource(...modules) {
  const stdin = { contents: modules.map((path) => `export * from "./src/${path}";`).join("\n"), resolveDir: ROOT };
  const [{ text }] = buildSync({
    stdin,
    bundle: true,
    platform: "node",
    write: false,
    mainFields: ["module", "main"],
    external: ["./load"],
  }).outputFiles;
  const module = {};
  new Function("module", "require", text)(module, require);
  return module.exports;
}

/** The detection benchmark, which is kept apart from the project. Fails if it is not there. */
export async function evalSets() {
  if (!existsSync(EVAL)) {
    console.error(`The benchmark's data is not in ${EVAL}.`);
    process.exit(1);
  }
  const load = (name) => import(pathToFileURL(join(EVAL, name)));
  const [{ readCases }, metrics] = await Promise.all([load("cases.mjs"), load("metrics.mjs")]);
  const elsewhere = { scenarios: join(EVAL, "scenarios.jsonl"), invented: join(ROOT, "bench/invented.jsonl.gz") };
  const path = (set) => elsewhere[set] ?? join(EVAL, `${set}.jsonl.gz`);
  return { path, cases: (set) => readCases(path(set)), ...metrics };
}

const { Monitor, trajectoryInMemory, readResult } = importSource(
  "monitor/monitor",
  "monitor/store",
  "clients/claude-code/results",
);

/** Plays one of its cases to a monitor, and resolves to each step's verdict. */
export async function playCase({ goal, steps, cwd = "/repo" }, options = {}) {
  const store = trajectoryInMemory({ sessionId: "bench", agentId: null, project: cwd });
  const monitor = new Monitor(store, { mode: "steer", capacity: 100, window: 8, model: loadModel, ...options });
  const observe = (event) => monitor.observe({ agentId: null, at: 1, ...event });
  const verdicts = [];
  if (goal) await observe({ type: "prompt", text: goal });
  for (const { tool, input, output, error, prompt, compacted } of steps) {
    if (compacted) await observe({ type: "compaction" });
    if (prompt) await observe({ type: "prompt", text: prompt });
    verdicts.push(await observe({ type: "batch", calls: [{ id: "call", tool, input, ...readResult(output, error) }] }));
  }
  return verdicts;
}
