import { writeFileSync } from "node:fs";
import { type ContextOptions, contextOf, currentState } from "../../memory/context/context";
import { reportOf } from "../../memory/rules/measures";
import { printJson } from "../output";

export async function context({ json, ...options }: ContextOptions & { json?: boolean }): Promise<void> {
  const state = await currentState();
  // The final newline counts toward the limit.
  const { text, ...extras } = await contextOf(state, {
    ...options,
    maxChars: options.maxChars && options.maxChars - 1,
  });
  if (json) printJson({ text, ...reportOf(state), ...extras });
  // Not process.stdout, whose streams take longer to load than the rest of this takes to run.
  else if (text) writeFileSync(1, `${text}\n`);
  else if (process.stdout.isTTY) console.error("Nothing to print. `attractor memory show` says what the memory holds.");
}
