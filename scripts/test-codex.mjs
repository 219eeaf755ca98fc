// Where the tests' copy of Codex lives. Like Claude Code, it is too large to be a dev dependency.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { npmInstall, ROOT, readJson } from "./checkout.mjs";

export const CODEX_VERSION = "0.177.4";

const folder = join(ROOT, ".cache/codex");

/** Holds `codex`, as a global install's folder would. */
export const CODEX_BIN = join(folder, "node_modules/.bin");

export function installCodex() {
  // npm writes this record last, so an interrupted installation has none.
  const { packages } = readJson(join(folder, "node_modules/.package-lock.json")) ?? {};
  if (packages?.["node_modules/@openai/codex"]?.version === CODEX_VERSION) return;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), "{}\n");
  npmInstall(`Codex ${CODEX_VERSION} for the tests`, `@openai/codex@${CODEX_VERSION}`, folder);
}
