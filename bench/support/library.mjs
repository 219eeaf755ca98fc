// The built library, with default settings and nothing stored, whatever the user who runs a benchmark has set.
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export function loadLibrary() {
  const cache = process.env.ATTRACTORFLOW_CACHE ?? fileURLToPath(new URL("../../.cache", import.meta.url));
  const home = mkdtempSync(join(tmpdir(), "attractor-bench-"));
  process.on("exit", () => rmSync(home, { recursive: true, force: true }));
  for (const name of Object.keys(process.env)) if (name.startsWith("ATTRACTORFLOW_")) delete process.env[name];
  Object.assign(process.env, { HOME: home, USERPROFILE: home, ATTRACTORFLOW_CACHE: cache });
  const library = createRequire(import.meta.url)("../../dist/index.js");
  if (!library.modelInstalled())
    throw new Error("This benchmark needs the embedding model: run `node scripts/setup.mjs`.");
  return library;
}
