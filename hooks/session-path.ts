import { appendFileSync, readFileSync } from "node:fs";
import { pathExport } from "../src/setup/shell";

try {
  // The client runs this file's lines before each of the agent's commands.
  if (process.env.CLAUDE_ENV_FILE) appendFileSync(process.env.CLAUDE_ENV_FILE, pathExport());
  readFileSync(0);
} catch {
  // The client's own entry on the PATH serves in most homes.
}
