// `npm run worker -- --port N` runs the Worker on loopback, with its secrets from the environment.
import { existsSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { installAndBuild, ROOT } from "./checkout.mjs";
import { installWorkerRuntime, startWorker } from "./worker-runtime.mjs";

try {
  const { values } = parseArgs({ options: { port: { type: "string", default: "8787" }, data: { type: "string" } } });
  if (!/^\d+$/.test(values.port) || values.port > 65535) throw new Error("--port must be a number from 0 to 65535");
  const store = process.env.ATTRACTORFLOW_HOME || join(homedir(), ".attractorflow");
  const data = resolve(process.env.INIT_CWD ?? ".", values.data ?? join(store, "worker"));

  // A full build empties dist/, which a running plugin may be using, so only a fresh clone gets one.
  if (!["dist/cli.js", "node_modules/hono"].every((path) => existsSync(join(ROOT, path)))) installAndBuild();
  installWorkerRuntime();
  const { default: buildWorker } = await import("./build/worker.mjs");
  const [{ text: script }] = (await buildWorker({ write: false, absWorkingDir: ROOT })).outputFiles;

  process.umask(0o077);
  mkdirSync(data, { recursive: true });
  const { url } = await startWorker({ script, port: Number(values.port), data, env: process.env });
  if (!process.env.ATTRACTOR_TOKEN?.trim()) console.error("ATTRACTOR_TOKEN is not set, so every request is refused.");
  if (!process.env.ANTHROPIC_API_KEY) console.error("ANTHROPIC_API_KEY is not set, so ingests will fail.");
  console.log(`The Worker is at ${url}, with its data in ${data}`);
} catch (error) {
  console.error(`Could not start the Worker: ${error.message}`);
  process.exit(1);
}
