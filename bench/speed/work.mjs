// An endless, seeded stream of tool calls of realistic size, made from the source files in node_modules
// and the output of real toolchains.
import { closeSync, openSync, readdirSync, readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { randomLcg } from "d3-random";
import { globSync } from "tinyglobby";
import { ROOT } from "../support/source.mjs";

const SOURCES = globSync("{hono,undici,zod}/**/*.{js,ts}", { cwd: join(ROOT, "node_modules"), absolute: true }).sort();
const TOOLCHAINS = join(ROOT, "test/steps/toolchains");
const RUNS = readdirSync(TOOLCHAINS).map((name) =>
  readFileSync(join(TOOLCHAINS, name), "utf8").split(/^\$ /m).slice(1),
);
const MAX_READ = 40_000;

export const PROMPT = "Add retries with back-off to the HTTP client, and fix the tests that break.";

export function* calls(seed) {
  const random = randomLcg(seed);
  const pick = (list) => list[Math.floor(random() * list.length)];
  let count = 0;
  const call = (tool, input, output) => ({ id: `toolu_${seed}_${++count}`, tool, input, output });
  const run = (text) => call("Bash", { command: text.split("\n", 1)[0] }, text.slice(text.indexOf("\n") + 1));
  for (;;) {
    const [red, , green] = pick(RUNS);
    for (const check of [red, green]) {
      const file_path = pick(SOURCES);
      const lines = readFileSync(file_path, "utf8").slice(0, MAX_READ).split("\n");
      const found = lines.filter((line) => line.includes("return")).slice(0, 40);
      yield call(
        "Grep",
        { pattern: "return", path: file_path },
        found.map((line, i) => `${file_path}:${i}:${line}`).join("\n"),
      );
      yield call("Read", { file_path }, lines.map((line, i) => `${i + 1}\t${line}`).join("\n"));
      yield call(
        "Edit",
        { file_path, old_string: lines.slice(0, 9).join("\n"), new_string: lines.slice(3, 15).join("\n") },
        "Updated.",
      );
      yield run(check);
    }
  }
}

export const take = (stream, n) => Array.from({ length: n }, () => stream.next().value);

export function payload(home, fields) {
  return JSON.stringify({ session_id: "bench", cwd: home, ...fields });
}

export const claudeCalls = (batch) =>
  batch.map(({ id, tool, input, output }) => ({
    tool_use_id: id,
    tool_name: tool,
    tool_input: input,
    tool_response: output,
  }));

/** Writes a transcript until it has so many steps or bytes, and returns its steps. */
export function writeTranscript(
  path,
  seed,
  { steps = Number.POSITIVE_INFINITY, bytes = Number.POSITIVE_INFINITY, prompt = PROMPT },
) {
  const file = openSync(path, "w");
  const stream = calls(seed);
  let [written, step] = [0, 0];
  const add = (type, message, more) => {
    const timestamp = new Date(Date.UTC(2026, 10, 1) + step * 5000).toISOString();
    written += writeSync(
      file,
      `${JSON.stringify({ type, message, ...more, timestamp, sessionId: `s${seed}`, cwd: "/app" })}\n`,
    );
  };
  add("user", { content: prompt });
  for (; step < steps && written < bytes; step++) {
    const { id, tool, input, output } = stream.next().value;
    add("assistant", {
      id: `msg_${id}`,
      content: [{ type: "tool_use", id, name: tool, input }],
      usage: { input_tokens: 9, output_tokens: 90 },
    });
    // The client saves each result twice: as the model saw it, and structured.
    add(
      "user",
      { content: [{ type: "tool_result", tool_use_id: id, content: output }] },
      { toolUseResult: { output } },
    );
  }
  closeSync(file);
  return step;
}
