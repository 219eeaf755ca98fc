// Reading a command and its output takes over a hundred regular expressions, most of them for one short text. V8 would
// optimise each and compile many twice, which takes longer than all the rest of the hook's work.
import type { AgentEvent } from "../events/events";

/** Loading node:v8 has its own price, so other events go without. */
const hasCommand = (event: AgentEvent) => event.type === "batch" && event.calls.some(({ input }) => input.command);

export async function withQuickPatterns<T>(events: AgentEvent[], work: () => Promise<T>): Promise<T> {
  // hooks/launch.sh has seen to it, where there is a shell.
  if (process.execArgv.includes("--no-regexp-tier-up") || !events.some(hasCommand)) return work();
  const { setFlagsFromString } = require("node:v8") as typeof import("node:v8");
  setFlagsFromString("--no-regexp-optimization --no-regexp-tier-up --no-parallel-scavenge");
  try {
    return await work();
  } finally {
    // Under other flags than the usual, Node cannot use the bytecode of the modules that it has yet to load.
    setFlagsFromString("--regexp-optimization --regexp-tier-up --parallel-scavenge");
  }
}
