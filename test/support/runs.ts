// Builds runs of tool calls, and plays them to a monitor, to the hook scripts or into a transcript.
// A run is a list of calls, of lists of calls (one response's batch) and of strings (prompts). `play` takes events too.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { hooks } from "../../src/clients/claude-code/hooks";
import { readResult } from "../../src/clients/claude-code/results";
import { Monitor } from "../../src/monitor/monitor";
import { problemsOf } from "../../src/monitor/problems";
import { trajectoryInMemory } from "../../src/monitor/store";
import { hook } from "./run";
import { scratchDir } from "./scratch";

export const call = (tool, input, output = "", flagged = false) => ({ tool, input, output, flagged });
export const sh = (command, output = "") => call("Bash", { command }, output);
export const failed = (command, output) => call("Bash", { command }, `Exit code 1\n${output}`, true);
export const read = (path, text) => call("Read", { file_path: `/app/${path}` }, text);
export const grep = (pattern, output = "No matches found") => call("Grep", { pattern }, output);
export const write = (path, content) => call("Write", { file_path: `/app/${path}`, content }, "File created");
export const edit = (path, before, after) =>
  call("Edit", { file_path: `/app/${path}`, old_string: before, new_string: after }, "Updated.");

export const refused = (command) => call("Bash", { command }, "This command requires approval", true);
export const says = (text, fields) => ({ type: "final", text, canContinue: true, ...fields });

/** A different edit for each `i`. */
export const attempt = (i, path = "src/cart.ts") =>
  edit(path, `const part${i} = old;`, `const part${i} = guess(${i});`);

/** `npm test`, with these tests failing. */
export function tests(failing, passed = 10, skipped = 0) {
  const totals = [
    failing.length && `${failing.length} failed`,
    `${passed} passed`,
    skipped && `${skipped} skipped`,
  ].filter(Boolean);
  const lines = failing.map((name) => ` FAIL  cart.test.ts > ${name}\nAssertionError: ${name} went wrong\n`);
  return (failing.length > 0 ? failed : sh)("npm test", `${lines.join("")}\n      Tests  ${totals.join(" | ")}`);
}

export const times = (n, make) => Array.from({ length: n }, (_, i) => make(i)).flat();

/** The same test fails after each of `n` different edits. */
export const stuckRun = (n) => [tests(["totals"]), ...times(n, (i) => [attempt(i), tests(["totals"])])];

/** Prompts as they are, and each batch as a list of calls with ids. */
function turnsOf(run) {
  let step = 0;
  return run.map((turn) =>
    typeof turn === "string" || turn.type ? turn : [turn].flat().map((each) => ({ id: `toolu_${++step}`, ...each })),
  );
}

export const batchOf = (calls) => ({
  type: "batch",
  agentId: null,
  at: 1,
  calls: calls.map(({ flagged, output, ...rest }) => ({ id: "x", ...rest, ...readResult(output, flagged) })),
});

export async function play(
  run,
  { store = trajectoryInMemory({ sessionId: "s", agentId: null, project: "/app" }), ...options } = {},
) {
  const monitor = new Monitor(store, { mode: "steer", capacity: 100, window: 8, helper: hooks.helper, ...options });
  const verdicts = [];
  const told = [];
  for (const turn of turnsOf(run)) {
    const event = typeof turn === "string" ? { type: "prompt", text: turn } : turn.type ? turn : batchOf(turn);
    const verdict = await monitor.observe({ agentId: null, at: 1, ...event });
    if (event.type === "batch") verdicts.push(verdict);
    if (event.type === "final") told.push(...verdict.tell);
  }
  const trajectory = store.read();
  const problems = problemsOf({ main: trajectory, subagents: [] });
  return { trajectory, verdicts, steers: verdicts.flatMap(({ steer }) => steer ?? []), told, problems, monitor };
}

export const batchPayload = (calls, fields = {}) => ({
  session_id: "s1",
  cwd: process.env.HOME,
  hook_event_name: "PostToolBatch",
  tool_calls: calls.map(({ id = "toolu_0", tool, input, output }) => ({
    tool_use_id: id,
    tool_name: tool,
    tool_input: input,
    tool_response: output,
  })),
  ...fields,
});

/** Resolves to what the hooks printed, each with the id of its batch's last call. */
export async function playHooks(run, fields = {}, options = {}) {
  const base = { session_id: "s1", cwd: process.env.HOME, ...fields };
  const printed = [];
  for (const turn of turnsOf(run)) {
    if (typeof turn === "string") {
      await hook({ ...base, hook_event_name: "UserPromptSubmit", prompt: turn }, options);
      continue;
    }
    // The client's flag reaches us only through this hook, and for a shell command the text repeats it.
    for (const { id, output } of turn.filter(({ flagged, tool }) => flagged && tool !== "Bash")) {
      await hook({ ...base, hook_event_name: "PostToolUseFailure", tool_use_id: id, error: output }, options);
    }
    const output = await hook(batchPayload(turn, base), options);
    if (output) printed.push({ id: turn.at(-1).id, text: output.hookSpecificOutput?.additionalContext, ...output });
  }
  return printed;
}

export function transcriptLines(run) {
  const record = (type, message) => JSON.stringify({ type, sessionId: "s1", cwd: "/app", message });
  return turnsOf(run).flatMap((turn, i) =>
    typeof turn === "string"
      ? record("user", { content: turn })
      : [
          ...turn.map(({ id, tool, input }) =>
            record("assistant", { id: `msg_${i}`, content: [{ type: "tool_use", id, name: tool, input }] }),
          ),
          ...turn.map(({ id, output, flagged }) =>
            record("user", { content: [{ type: "tool_result", tool_use_id: id, content: output, is_error: flagged }] }),
          ),
        ],
  );
}

export function saveFile(text, name = "run.jsonl") {
  const path = join(scratchDir(), name);
  writeFileSync(path, text);
  return path;
}

export const saveTranscript = (run) => saveFile(`${transcriptLines(run).join("\n")}\n`);
