// Where the tests' copy of Claude Code lives. At over 300 MB, it is too large to be a dev dependency.
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { npmInstall, ROOT, readJson } from "./checkout.mjs";

/** Set it to run the tests with another version, such as the oldest that we accept. */
const { TEST_CLIENT_VERSION } = process.env;

export const CLIENT_VERSION = TEST_CLIENT_VERSION ?? "2.1.358";

const folder = join(ROOT, ".cache", TEST_CLIENT_VERSION ? `client-${TEST_CLIENT_VERSION}` : "client");
// The program itself is in a package for each platform, which an install script would copy it from.
const platformPackage = join(folder, `node_modules/@anthropic-ai/claude-code-${process.platform}-${process.arch}`);

export const CLIENT = join(platformPackage, process.platform === "win32" ? "claude.exe" : "claude");

export function installClient() {
  // npm writes this record last, so an interrupted installation has none.
  const { packages } = readJson(join(folder, "node_modules/.package-lock.json")) ?? {};
  if (packages?.["node_modules/@anthropic-ai/claude-code"]?.version === CLIENT_VERSION && existsSync(CLIENT)) return;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), "{}\n");
  npmInstall(`Claude Code ${CLIENT_VERSION} for the tests`, `@anthropic-ai/claude-code@${CLIENT_VERSION}`, folder);
}
