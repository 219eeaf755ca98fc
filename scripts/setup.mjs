// Runs before `npm test`: builds, then puts the real model and the real Claude Code client in .cache/.
import { createRequire } from "node:module";
import { join } from "node:path";
import { installAndBuild, ROOT } from "./checkout.mjs";
import { installClient } from "./test-client.mjs";

installAndBuild();

process.env.ATTRACTORFLOW_CACHE = join(ROOT, ".cache");
const { ensureModel } = createRequire(import.meta.url)("../dist/cli-model.js");
if (await ensureModel()) {
  installClient();
} else {
  console.error("The tests need the embedding model.");
  process.exitCode = 1;
}
