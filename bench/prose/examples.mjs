// The labelled runs that the patterns are fitted on, and the examples that are made from them.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { randomLcg } from "d3-random";
import { evalSets, importSource, ROOT } from "../support/source.mjs";

const { PATTERNS, RECENT } = importSource("detection/prose/patterns", "detection/prose/run");
const NAMES = Object.keys(PATTERNS);
const HEALTHY = NAMES.filter((name) => !PATTERNS[name].troubled);
const PLAIN = ["CONVERGING", "EXPLORING"];
/** After how many states a pattern shows. The others take most of their run. */
const SHOWS_FROM = { EXPLORING: 3, STUCK: 5, OSCILLATING: 5 };
const WRITTEN = "test/geometry/prose-runs";
/** The last batch is left out, as the published figures are from it. */
export const BATCHES = ["batch1", "batch2", "batch3", "batch4"];

const read = (...path) => readFileSync(join(ROOT, ...path), "utf8");

/** The patterns that a label allows. It names a pattern, a regime, or only that all is well. */
function allowedBy(label, troubled) {
  const fits = (name) => PATTERNS[name].regime === label && PATTERNS[name].troubled === (troubled ?? true);
  if (label in PATTERNS) return [label];
  if (NAMES.some(fits)) return NAMES.filter(fits);
  return label === "HEALTHY" ? HEALTHY : PLAIN;
}

const batchRuns = (batch) =>
  JSON.parse(read("bench/prose", `${batch}.json`)).map(({ goal, states, regime, troubled }) => {
    return { batch, goal, states, regime, allowed: allowedBy(regime, troubled) };
  });

function writtenRuns(file) {
  const [, ...blocks] = read(WRITTEN, file).trim().split("\n\n");
  return blocks.map((block) => {
    const [head, ...states] = block.split("\n");
    const [label, goal] = head.split(": ");
    return { goal, states, allowed: allowedBy(label) };
  });
}

/** The half of the real sessions that bench/real-prose.mjs calls "tuning", with one run for each prompt. */
async function realRuns() {
  const sessions = (await evalSets()).cases("ordinary").filter((_, i) => i % 2 === 0);
  return sessions.flatMap(({ goal, steps }, i) => {
    const start = (prompt) => ({
      batch: BATCHES[i % BATCHES.length],
      real: true,
      goal: prompt,
      states: [],
      allowed: PLAIN,
    });
    const runs = [start(goal)];
    for (const { tool, input, prompt } of steps) {
      if (prompt) runs.push(start(prompt));
      if (tool === "Bash" && input.description) runs.at(-1).states.push(input.description);
    }
    return runs;
  });
}

/** Each is `{ goal, states, allowed }`, embedded. One with a `batch` is held out with that batch. */
export async function labelledRuns(embed) {
  const all = [
    ...BATCHES.flatMap(batchRuns),
    ...readdirSync(join(ROOT, WRITTEN)).flatMap(writtenRuns),
    ...(await realRuns()),
  ];
  const runs = [];
  for (const run of all.filter(({ states }) => states.length >= 3)) {
    const states = [];
    for (const text of run.states) states.push({ text, point: await embed(text) });
    runs.push({ ...run, states, goal: run.goal ? await embed(run.goal) : null });
  }
  return runs;
}

export const isTroubled = ({ allowed }) => PATTERNS[allowed[0]].troubled;

/** A run is judged at every state, and seldom comes as tidy as it was written. So each gives several examples. */
export function examplesOf(runs) {
  const random = randomLcg(0.5);
  const below = (limit) => Math.floor(random() * limit);
  const pick = (items) => items[below(items.length)];
  const chores = runs.filter(({ real }) => real).flatMap(({ states }) => states);
  const finished = runs.filter(({ allowed }) => String(allowed) === "CONVERGING");
  function withAsides(states, share) {
    // The same few chores come up again and again.
    const few = [pick(chores), pick(chores), pick(chores)];
    return states.flatMap((state) => (random() < share ? [pick(few), state] : [state]));
  }
  return runs.flatMap((run) => {
    const { states, allowed, real } = run;
    const calm = [...allowed, ...PLAIN];
    const example = (weight, changes) => ({ ...run, weight, ...changes });
    const prefixes = states.slice(2).flatMap((_, i) => {
      const prefix = { states: states.slice(0, i + 3) };
      const toCome = states.length - prefix.states.length;
      if (real) return example(0.5, prefix);
      if (toCome === 0) return example(1);
      if (i + 3 >= (SHOWS_FROM[allowed] ?? Math.max(RECENT, states.length - 2))) return example(0.4, prefix);
      // Nothing says at which state this trouble began.
      return isTroubled(run) ? [] : example(0.4, { ...prefix, allowed: calm });
    });
    if (real) return prefixes;
    const variants = [
      example(0.3, { goal: null }),
      example(0.3, { states: withAsides(states, 0.2) }),
      example(0.2, { states: withAsides(states, 0.5) }),
      example(0.3, { states: [...pick(finished).states.slice(0, 2 + below(4)), ...states] }),
    ];
    // Asides must raise no alarm part of the way through, either.
    const unfinished = { states: withAsides(states.slice(0, 4 + below(3)), 0.5), allowed: calm };
    return [...prefixes, ...variants, ...(isTroubled(run) ? [] : [example(0.4, unfinished)])];
  });
}
