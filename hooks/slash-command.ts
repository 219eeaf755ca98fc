import { readFileSync, writeSync } from "node:fs";
import { expandCommand } from "../src/setup/claude-code/slash-commands";

try {
  writeSync(1, expandCommand(readFileSync(0, "utf8")));
} catch {
  // The command then has the agent fetch the reading itself.
}
