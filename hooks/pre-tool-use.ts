import { readFileSync, writeSync } from "node:fs";
import { permit } from "../src/setup/claude-code/permit";

try {
  writeSync(1, permit(readFileSync(0, "utf8")));
} catch {
  // Silence leaves the decision to the client.
}
