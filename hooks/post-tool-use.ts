import { readFileSync } from "node:fs";
import { embedIfDue } from "../src/hooks/embed-if-due";

try {
  const { session_id: sessionId, agent_id: agentId } = JSON.parse(readFileSync(0, "utf8"));
  embedIfDue(sessionId, agentId || null);
} catch {
  // The blocking hook gets the same payload, and logs what is wrong with it.
}
