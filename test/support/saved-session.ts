// Writes transcripts whose costs are known: a response takes 4 s and 110 tokens, and its call 6 s.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

export const START = Date.UTC(2026, 10, 5);

/** A step is a call, which may take `seconds`, or `{ prompt }` or `{ reply }`. Each may come `after` seconds. */
export function records(steps, { name = "s", start = START, goal = "Make the login test pass.", ...fields } = {}) {
  let clock = start;
  const record = (type, seconds, message) => {
    clock += seconds * 1000;
    return { type, sessionId: name, cwd: "/app", ...fields, timestamp: new Date(clock).toISOString(), message };
  };
  const usage = { input_tokens: 10, output_tokens: 70, cache_creation_input_tokens: 30, cache_read_input_tokens: 5000 };
  return [{ prompt: goal }, ...steps].flatMap((step, i) => {
    const id = `${fields.agentId ?? name}_${i}`;
    const response = (seconds, block) => record("assistant", seconds, { id: `msg_${id}`, content: [block], usage });
    if (step.prompt) return [record("user", step.after ?? 0, { content: step.prompt })];
    if (step.reply) return [response(step.after ?? 4, { type: "text", text: step.reply })];
    const result = { type: "tool_result", tool_use_id: id, content: step.output, is_error: step.flagged };
    return [
      // As the client does, one record a block, each with the whole response's usage.
      response(step.after ?? 4, { type: "text", text: "Next." }),
      response(0, { type: "tool_use", id, name: step.tool, input: step.input }),
      record("user", step.seconds ?? 6, { content: [result] }),
    ];
  });
}

export const jsonLines = (list) => list.map((record) => `${JSON.stringify(record)}\n`).join("");

export function save(path, list) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, Array.isArray(list) ? jsonLines(list) : list);
  return path;
}
