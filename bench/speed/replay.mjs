import { rmSync } from "node:fs";
import { join } from "node:path";
import { importSource, loadModel } from "../support/source.mjs";
import { CLI, node, report, scratch } from "./measure.mjs";
import { calls, take, writeTranscript } from "./work.mjs";

const MB = 1e6;

/** Milliseconds to embed a step, with the model already loaded. */
export async function embeddingTime() {
  const { readCall, embeddedText } = importSource("steps/read-call", "steps/step");
  const texts = take(calls(4), 300).map((call) =>
    embeddedText(readCall(call, { earlier: [], folders: { before: "/app", after: "/app" } })),
  );
  const embed = await loadModel();
  await embed("warm");
  const start = performance.now();
  for (const text of texts) await embed(text);
  return (performance.now() - start) / texts.length;
}

function replayed(files, size) {
  const home = scratch();
  let steps = 0;
  for (let i = 0; i < files; i++) steps += writeTranscript(join(home, `${i}.jsonl`), 10 + i, size);
  const run = node([CLI, "replay", home, "--json"], { home, usage: true });
  const reported = run.stdout
    .trim()
    .split("\n")
    .reduce((sum, line) => sum + JSON.parse(line).steps, 0);
  if (reported !== steps) throw new Error(`replay reported ${reported} of ${steps} steps`);
  rmSync(home, { recursive: true });
  return { ...run, steps };
}

export default async function replay() {
  const baseline = await embeddingTime();
  const small = replayed(20, { steps: 100 });
  report("replay --json per step, 2,000 steps", small.ms / small.steps, { baseline, of: "embedding it", limit: 0.25 });
  const tenth = replayed(1, { bytes: 20 * MB });
  for (const [what, files, bytes] of [
    ["one file of 200 MB", 1, 200 * MB],
    ["1 GB in 200 files", 200, 5 * MB],
  ]) {
    const { ms, mb, steps } = replayed(files, { bytes });
    report(`replay --json per step, ${what}`, ms / steps, { baseline, of: "embedding it", limit: 0.25 });
    report("  per MB", ms / ((files * bytes) / MB), { baseline: tenth.ms / 20, of: "a file of 20 MB", limit: 1.2 });
    report("  peak memory", mb, { unit: "MB", limit: 500 });
  }
}
