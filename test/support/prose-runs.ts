import { readFileSync } from "node:fs";

/** The runs in test/geometry/prose-runs/NAME.txt, embedded. */
export async function proseRuns(name, embed) {
  const [, ...blocks] = readFileSync(`test/geometry/prose-runs/${name}.txt`, "utf8").trim().split("\n\n");
  const runs = [];
  for (const block of blocks) {
    const [head, ...states] = block.split("\n");
    const [label, title] = head.split(": ");
    const vectors = [];
    for (const state of states) vectors.push(await embed(state));
    runs.push({ label, title, texts: states, vectors, goal: await embed(title) });
  }
  return runs;
}
