// The figures in docs/basins.md. Needs `npm run build`. With --show, prints the block for real prompts.
import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { evalSets, importSource, loadModel, ROOT } from "./support/source.mjs";

const ORDERS = 20;
const INGESTS = 500;

const modules = [
  "context/block",
  "stores/file-store",
  "proposers/local/proposer",
  "stores/location",
  "service/service",
  "stores/volatile-store",
];
const { contextBlock, fileStore, localProposer, memoryPath, storeService, volatileStore } = importSource(
  ...modules.map((name) => `memory/${name}`),
);
const topics = Object.entries(JSON.parse(readFileSync(join(ROOT, "test/memory/topics.json"), "utf8")));
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

let seed = 1;
function random() {
  seed = (seed * 16807) % 2147483647;
  return seed;
}
const shuffled = (items) =>
  items
    .map((item) => [random(), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);

/** Each prompt is one conversation. It is placed rightly if it ends in the basin that holds most of its topic. */
async function separation(proposer, projectOf) {
  const totals = { exact: 0, basins: 0, right: 0, prompts: 0 };
  for (let order = 0; order < ORDERS; order++) {
    const store = volatileStore();
    const memory = storeService(store, proposer);
    const prompts = topics.flatMap(([topic, texts]) => texts.map((content) => ({ topic, content })));
    const conversationOf = ({ topic, content }) => ({
      messages: [{ role: "user", content }],
      project: projectOf(topic),
    });
    for (const prompt of shuffled(prompts)) await memory.ingest(conversationOf(prompt));
    const final = await store.read();
    for (const prompt of prompts) {
      const proposal = await proposer.propose(conversationOf(prompt), final);
      prompt.basin = proposal?.decide(final, { kind: "conversation", at: 0 }).update.basin_updates?.[0].id;
    }
    const share = (topic, basin) => prompts.filter((prompt) => prompt.topic === topic && prompt.basin === basin).length;
    // A basin stands for one topic at most, and a topic has one basin at most.
    const owned = new Map();
    for (const { id } of final.state.basins) {
      const [[topic]] = topics.toSorted(([a], [b]) => share(b, id) - share(a, id));
      owned.set(topic, Math.max(owned.get(topic) ?? 0, share(topic, id)));
    }
    totals.exact += Number(owned.size === topics.length && final.state.basins.length === topics.length);
    totals.basins += final.state.basins.length;
    totals.right += [...owned.values()].reduce((sum, n) => sum + n, 0);
    totals.prompts += prompts.length;
  }
  return {
    [`one basin a topic, of ${ORDERS} orders`]: totals.exact,
    "mean basins": totals.basins / ORDERS,
    "placed rightly, %": Math.round((100 * totals.right) / totals.prompts),
  };
}

const proposer = localProposer(loadModel);
console.table({
  "no project": await separation(proposer, () => undefined),
  "a project for each topic": await separation(
    proposer,
    (topic) => `project-${topics.findIndex(([t]) => t === topic)}`,
  ),
  "all in one project": await separation(proposer, () => "shop"),
});

// Real sessions. There are fewer than 500, so the rest are the same ones again on later dates.
const cases = (await evalSets()).cases("ordinary");
const home = mkdtempSync(join(tmpdir(), "attractor-bench-"));
process.env.ATTRACTORFLOW_HOME = home;
const memory = storeService(fileStore, localProposer(loadModel));
const rows = {};
const times = [];
let [applied, before] = [0, []];
for (const [i, { goal, steps, source, title }] of [...shuffled(cases), ...shuffled(cases)].entries()) {
  const at = Date.UTC(2026, 0, 1) + i * 6 * 3_600_000;
  const files = steps.flatMap(({ tool, input }) => (/Edit|Write/.test(tool) && input.file_path) || []);
  const prompts = [goal, ...steps.map(({ prompt }) => prompt)].filter(Boolean);
  const messages = [
    ...prompts.map((content) => ({ role: "user", content, at })),
    { role: "assistant", content: "", files, at },
  ];
  const start = performance.now();
  if (!(await memory.ingest({ messages, project: source, title })).applied) continue;
  if (i < cases.length) times.push(performance.now() - start);
  if (++applied % 100 > 0) continue;
  const { basins } = await memory.state();
  const weights = basins.map(({ weight }) => weight);
  rows[applied] = {
    basins: basins.length,
    "kept from the row above": basins.filter(({ id }) => before.includes(id)).length,
    weights: `${Math.min(...weights).toFixed(2)}-${Math.max(...weights).toFixed(2)}`,
    KB: Math.round(statSync(memoryPath()).size / 1000),
  };
  before = basins.map(({ id }) => id);
  if (applied === INGESTS) break;
}
console.table(rows);
console.log(`One ingest, with the model loaded: median ${median(times).toFixed(0)} ms`);
if (process.argv.includes("--show")) console.log(contextBlock(await memory.state()));

rmSync(home, { recursive: true });
