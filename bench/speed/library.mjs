// Recording a state and then getting the regime, warm and with a full buffer.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { loadModel, ROOT } from "../support/source.mjs";
import { CLI, envOf, median, report, scratch } from "./measure.mjs";

const WARM_UP = 300;
const TIMED = 200;
const sentences = readFileSync(join(ROOT, "test/geometry/prose-runs/tuning.txt"), "utf8").match(/^[A-Z][a-z].*\.$/gm);
const state = (i, length) => Array.from({ length }, (_, k) => sentences[(i + 37 * k) % sentences.length]).join(" ");

async function overMcp(variables, clients) {
  const client = new Client({ name: "bench", version: "0" });
  const env = { ...envOf(scratch()), ATTRACTORFLOW_SESSION_ID: "mcp", ...variables };
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], env }));
  clients.push(client);
  return async (state_text) => {
    await client.callTool({ name: "attractorflow_record_state", arguments: { state_text } });
    await client.callTool({ name: "attractorflow_get_regime", arguments: {} });
  };
}

export default async function library() {
  process.env.ATTRACTORFLOW_HOME = scratch();
  const { createMonitor } = createRequire(import.meta.url)("../../dist/index.js");
  const direct = (monitor) => (text) => monitor.recordState(text).then(monitor.getRegime);
  const clients = [];
  const ways = Object.entries({
    embedding: await loadModel(),
    "Library in memory": direct(createMonitor()),
    "Library on disk": direct(createMonitor({ session: "library" })),
    "MCP in memory": await overMcp({ ATTRACTORFLOW_DISABLE_PERSISTENCE: "1" }, clients),
    "MCP on disk": await overMcp({}, clients),
  });
  for (const [size, length] of [
    ["a sentence", 1],
    ["a paragraph", 6],
  ]) {
    const times = ways.map(() => []);
    for (let i = 0; i < WARM_UP + TIMED; i++) {
      for (const [w, [, way]] of ways.entries()) {
        const start = performance.now();
        await way(state(i, length));
        times[w].push(performance.now() - start);
      }
    }
    const [baseline, ...medians] = times.map((all) => median(all.slice(WARM_UP)));
    for (const [w, ms] of medians.entries())
      report(`${ways[w + 1][0]}, ${size}`, ms, { baseline, of: "one embedding" });
  }
  await Promise.all(clients.map((client) => client.close()));
}
