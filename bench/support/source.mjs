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
    external: ["./load"],
  }).outputFiles;
  const module = {};
  new Function("module", "require", text)(module, require);
  return module.exports;
}

/** The detection benchmark, which is kept apart from the project. Exits if it is not there. */
export async function evalSets() {
  if (!existsSync(EVAL)) {
    console.log("Skipped: ../shared/eval is not there.");
    process.exit(0);
  }
  const load = (name) => import(pathToFileURL(join(EVAL, name)));
  const [{ readCases }, metrics] = await Promise.all([load("cases.mjs"), load("metrics.mjs")]);
  const elsewhere = { scenarios: join(EVAL, "scenarios.jsonl"), invented: join(ROOT, "bench/invented.jsonl.gz") };
  const path = (set) => elsewhere[set] ?? join(EVAL, `${set}.jsonl.gz`);
  return { path, cases: (set) => readCases(path(set)), ...metrics };
}

const { Monitor, trajectoryInMemory } = importSource("monitor/monitor", "monitor/store");

/** Plays one of its cases to a monitor, and resolves to each step's verdict. */
export async function playCase({ goal, steps }, options = {}) {
  const store = trajectoryInMemory({ sessionId: "bench", agentId: null, project: null });
  const monitor = new Monitor(store, { mode: "steer", capacity: 100, window: 8, model: loadModel, ...options });
  const verdicts = [];
  if (goal) await monitor.observe({ type: "prompt", text: goal, at: 1 });
  for (const { tool, input, output, error, prompt } of steps) {
    if (prompt) await monitor.observe({ type: "prompt", text: prompt, at: 1 });
    verdicts.push(await monitor.calls([{ id: "call", tool, input, output, flagged: error }], 1));
  }
  return verdicts;
}
