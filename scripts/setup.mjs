// Runs before `npm test`: builds, then puts the real model, Claude Code, Codex and Workers runtime in .cache/.
import { createRequire } from "node:module";
import { join } from "node:path";
import { installAndBuild, ROOT } from "./checkout.mjs";
import { installClient } from "./test-client.mjs";
import { installCodex } from "./test-codex.mjs";
import { installWorkerRuntime } from "./worker-runtime.mjs";

installAndBuild();

process.env.ATTRACTORFLOW_CACHE = join(ROOT, ".cache");
const { ensureModel } = createRequire(import.meta.url)("../dist/cli-model.js");
if (await ensureModel()) {
  installClient();
  installCodex();
  installWorkerRuntime();
} else {
  console.error("The tests need the embedding model.");
  process.exitCode = 1;
}
