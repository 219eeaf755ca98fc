// Times recording a state and then getting the regime, warm and with a full buffer, beside one embedding.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const store = mkdtempSync(join(tmpdir(), "attractor-bench-"));
process.env.ATTRACTORFLOW_HOME = store;
process.env.ATTRACTORFLOW_CACHE ??= ".cache";
const require = createRequire(import.meta.url);
const { createMonitor } = require("../dist/index.js");
const embed = await require("../dist/embedding-model.js").loadModel();

const WARM_UP = 150;
const TIMED = 200;
const sentences = readFileSync("test/regimes/prose-runs/tuning.txt", "utf8").match(/^[A-Z][a-z].*\.$/gm);
const state = (i, length) => Array.from({ length }, (_, k) => sentences[(i + 37 * k) % sentences.length]).join(" ");

const library = (options) => {
  const monitor = createMonitor(options);
  return (text) => monitor.recordState(text).then(monitor.getRegime);
};

const clients = [];
async function mcp(variables) {
  const client = new Client({ name: "bench", version: "0" });
  const env = { ...process.env, ATTRACTORFLOW_SESSION_ID: "mcp", ...variables };
  await client.connect(new StdioClientTransport({ command: process.execPath, args: ["dist/cli.js", "mcp"], env }));
  clients.push(client);
  return async (state_text) => {
    await client.callTool({ name: "attractorflow_record_state", arguments: { state_text } });
    await client.callTool({ name: "attractorflow_get_regime", arguments: {} });
  };
}

const ways = {
  "one embedding": embed,
  "library, in memory": library(),
  "library, on disk": library({ session: "library" }),
  "MCP, in memory": await mcp({ ATTRACTORFLOW_DISABLE_PERSISTENCE: "1" }),
  "MCP, on disk": await mcp({}),
};

for (const length of [1, 6]) {
  const times = Object.values(ways).map(() => []);
  // In turn, so that a busy moment slows them all alike.
  for (let i = 0; i < WARM_UP + TIMED; i++) {
    for (const [w, way] of Object.values(ways).entries()) {
      const start = performance.now();
      await way(state(i, length));
      times[w].push(performance.now() - start);
    }
  }
  const medians = times.map((all) => all.slice(WARM_UP).sort((a, b) => a - b)[TIMED / 2]);
  console.log(`States of ${length} sentence(s), about ${state(0, length).length} characters`);
  for (const [w, name] of Object.keys(ways).entries()) {
    console.log(`  ${name.padEnd(20)} ${medians[w].toFixed(2)} ms  ${(medians[w] / medians[0]).toFixed(2)}x`);
  }
}
await Promise.all(clients.map((client) => client.close()));
rmSync(store, { recursive: true });
