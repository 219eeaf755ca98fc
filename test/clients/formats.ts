// One run, as each client would save it and report it to hooks.
//
// A run is a list of `{ prompt }`, `{ command, output, code }`, `{ path, before, after, fails }` and `{ answer }`.
// A format turns it into a list of `{ record }` and `{ hook }`, in the order in which the client writes and fires them.
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { run } from "../support/run";
import { ROOT } from "../support/scratch";

export const SESSION = "0197c3aa-51f0-7000-8000-00000000c0de";
/** What each response costs. */
export const TOKENS = { input: 600, output: 50, cacheRead: 400, cacheWrite: 0 };

const START = Date.UTC(2026, 10, 5);
const timeOf = (i) => new Date(START + i * 1000).toISOString();
const home = (...path) => join(process.env.HOME, ...path);

function claudeResult({ command, output, code, fails }) {
  if (command) return code ? `Exit code ${code}\n${output}` : output;
  return fails ? "<tool_use_error>String to replace not found in file.</tool_use_error>" : "The file has been updated.";
}

const claudeCall = ({ command, path, before, after }, cwd) =>
  command
    ? { name: "Bash", input: { command } }
    : { name: "Edit", input: { file_path: `${cwd}/${path}`, old_string: before, new_string: after } };

function claudeCode(steps, cwd, ids = { sessionId: SESSION, cwd }) {
  const usage = { input_tokens: 600, output_tokens: 50, cache_read_input_tokens: 400, cache_creation_input_tokens: 0 };
  return steps.flatMap((step, i) => {
    const record = (type, message) => ({ record: { type, ...ids, timestamp: timeOf(i), message } });
    const response = (block) => record("assistant", { id: `msg_${i}`, content: [block], usage });
    if (step.prompt) {
      return [record("user", { content: step.prompt }), { hook: { hook_event_name: "UserPromptSubmit", ...step } }];
    }
    if (step.answer) {
      const hook = { hook_event_name: "Stop", last_assistant_message: step.answer };
      return [response({ type: "text", text: step.answer }), { hook }];
    }
    const [id, { name, input }, content] = [`toolu_${i}`, claudeCall(step, cwd), claudeResult(step)];
    const call = { tool_use_id: id, tool_name: name, tool_input: input, tool_response: content };
    return [
      response({ type: "tool_use", id, name, input }),
      record("user", {
        content: [{ type: "tool_result", tool_use_id: id, content, is_error: !!(step.code || step.fails) }],
      }),
      { hook: { hook_event_name: "PostToolBatch", tool_calls: [call] } },
    ];
  });
}

/** What `claude -p --output-format stream-json` prints. */
const streamJson = (steps, cwd) => [
  { record: { type: "system", subtype: "init", cwd, session_id: SESSION } },
  ...claudeCode(steps, cwd, { session_id: SESSION, parent_tool_use_id: null }),
  ...(steps.at(-1).answer ? [{ record: { type: "result", subtype: "success", session_id: SESSION } }] : []),
];

/** `style` is "calls", "scripts" for the models that call tools from JavaScript, or "old" for 0.133 and the like. */
export function codex(steps, cwd, { style = "calls", header = {} } = {}) {
  let clock = 0;
  let responses = 0;
  const record = (type, payload) => ({ record: { timestamp: timeOf(clock++), type, payload } });
  const event = (type, fields) => record("event_msg", { type, ...fields });
  const item = (type, fields) => event("item_completed", { item: { type, ...fields } });
  const message = (role, text) => record("response_item", { type: "message", role, content: [{ type: "text", text }] });
  const usage = (n) => ({
    input_tokens: 1000 * n,
    cached_input_tokens: 400 * n,
    output_tokens: 50 * n,
    total_tokens: 1050 * n,
  });
  const cost = () => (style === "old" ? [] : [record("token_usage_record", { usage: usage(1) })]);
  const totals = () => {
    const info = { total_token_usage: usage(++responses), last_token_usage: usage(1) };
    return [event("token_count", { info }), event("token_count", { info })];
  };

  function call({ command, output, code = 0, path, before, after, fails }, i) {
    const call_id = `call_${i}`;
    const id = style === "scripts" ? `exec-${i}` : call_id;
    const diff = `@@\n-${before}\n+${after}\n`;
    const patch = `*** Begin Patch\n*** Update File: ${path}\n${diff}*** End Patch\n`;
    const complaint = `apply_patch verification failed: Failed to find expected lines in ${cwd}/${path}:\n${before}`;
    const tool = {
      tool_name: command ? "Bash" : "apply_patch",
      tool_input: { command: command ?? patch },
      tool_use_id: id,
    };

    let asked = { type: "custom_tool_call", name: "apply_patch", input: patch };
    let answer = fails ? complaint : "Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess.\n";
    if (command) {
      asked = { type: "function_call", name: "exec_command", arguments: JSON.stringify({ cmd: command }) };
      answer = `Chunk ID: ${i}f\nWall time: 0.${i} seconds\nProcess exited with code ${code}\nOutput:\n${output}`;
    }
    if (style === "scripts") {
      const source = command
        ? `exec_command({ cmd: ${JSON.stringify(command)} })`
        : `apply_patch(${JSON.stringify(patch)})`;
      asked = { type: "custom_tool_call", name: "exec", input: `text((await tools.${source}).output);` };
      const opening = `Script ${fails ? "failed" : "completed"}\nWall time 0.${i} seconds\nOutput:\n`;
      answer = [opening, fails ? `Script error:\n${complaint}` : (output ?? "")].map((text) => ({
        type: "input_text",
        text,
      }));
    }
    const ending = () =>
      command
        ? item("CommandExecution", {
            id,
            command: ["bash", "-lc", command],
            aggregated_output: output,
            exit_code: code,
          })
        : item("FileChange", { id, changes: { [`${cwd}/${path}`]: { type: "update", unified_diff: diff } } });
    return [
      record("response_item", { ...asked, call_id }),
      ...cost(),
      ...(command ? [] : [{ hook: { hook_event_name: "PreToolUse", ...tool } }]),
      ...(fails || style === "old" ? [] : [ending()]),
      ...(fails ? [] : [{ hook: { hook_event_name: "PostToolUse", ...tool, tool_response: output ?? "Success." } }]),
      record("response_item", { type: `${asked.type}_output`, call_id, output: answer }),
      ...totals(),
    ];
  }

  const prompt = (text) => [
    event("task_started"),
    message("user", `<environment_context><cwd>${cwd}</cwd></environment_context>`),
    { hook: { hook_event_name: "UserPromptSubmit", prompt: text } },
    message("user", text),
    style === "old"
      ? event("user_message", { message: text })
      : item("UserMessage", { content: [{ type: "text", text }] }),
  ];
  const answer = (text) => [
    message("assistant", text),
    ...cost(),
    ...totals(),
    { hook: { hook_event_name: "Stop", last_assistant_message: text, stop_hook_active: false } },
    event("task_complete", { last_agent_message: text }),
  ];
  return [
    record("session_meta", { id: SESSION, cwd, source: "cli", ...header }),
    ...steps.flatMap((step, i) => {
      if (step.prompt) return prompt(step.prompt);
      return step.answer ? answer(step.answer) : call(step, i);
    }),
  ];
}

function atif(steps, cwd) {
  const metrics = { prompt_tokens: 1000, cached_tokens: 400, completion_tokens: 50 };
  const stepOf = (step, i) => {
    if (step.prompt) return { source: "user", message: step.prompt };
    if (step.answer) return { source: "agent", message: step.answer, metrics };
    const { name, input } = claudeCall(step, cwd);
    return {
      source: "agent",
      metrics,
      tool_calls: [{ tool_call_id: `${i}`, function_name: name, arguments: input }],
      observation: { results: [{ source_call_id: `${i}`, content: claudeResult(step) }] },
    };
  };
  const agent = { name: "any", extra: { cwd } };
  return [{ record: { schema_version: "ATIF-v1.8", session_id: SESSION, agent, steps: steps.map(stepOf) } }];
}

export const codexFile = (id = SESSION, day = "05") =>
  home(`.codex/sessions/2026/11/${day}/rollout-2026-11-${day}T00-00-00-${id}.jsonl`);

const ofCodex = (style) => ({
  name: `Codex (${style})`,
  client: "codex",
  write: (steps, cwd) => codex(steps, cwd, { style }),
  file: () => codexFile(),
  isKept: true,
});

/** `isKept`: the client keeps such files itself, and fires hooks as it writes them. */
export const FORMATS = [
  {
    name: "Claude Code",
    client: "claude-code",
    write: claudeCode,
    file: (cwd) => home(".claude/projects", cwd.replace(/[^a-zA-Z0-9]/g, "-"), `${SESSION}.jsonl`),
    isKept: true,
  },
  { name: "Claude Code (stream-json)", client: "claude-code", write: streamJson, file: () => home("out.jsonl") },
  ...["calls", "scripts", "old"].map(ofCodex),
  { name: "ATIF", client: "atif", write: atif, file: () => home("trajectory.json") },
];

export const linesOf = (happenings) => happenings.flatMap(({ record }) => (record ? [JSON.stringify(record)] : []));

export function saveLines(path, lines) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, lines.map((line) => `${line}\n`).join(""));
  return path;
}

export const fire = (client, input, env) =>
  run(process.execPath, [join(ROOT, `dist/hooks-${client}.js`)], { input, env });

/** Writes the file and fires the real hook as the client would. Resolves to the hook's replies. */
export async function playTo(client, happenings, { path, cwd, env }) {
  saveLines(path, []);
  const replies = [];
  for (const { record, hook } of happenings) {
    if (record) appendFileSync(path, `${JSON.stringify(record)}\n`);
    if (!hook) continue;
    const payload = JSON.stringify({ session_id: SESSION, transcript_path: path, cwd, ...hook });
    const { code, stdout, stderr } = await fire(client, payload, env);
    if (code !== 0 || stderr) throw new Error(`the hook exited with ${code}: ${stderr}`);
    if (stdout) replies.push(JSON.parse(stdout));
  }
  return replies;
}

export const GOAL = { prompt: "Make the cart tests pass – 日本語" };
export const RED = {
  command: "npm test",
  output: " FAIL  cart.test.ts > totals\nAssertionError: expected 3 to be 4\n\n      Tests  1 failed | 9 passed\n",
  code: 1,
};
export const GREEN = { command: "npm test", output: "      Tests  10 passed\n" };
export const attempt = (i, fails = false) => ({
  path: "src/cart.ts",
  before: `const part${i} = old;`,
  after: `const part${i} = guess(${i});`,
  fails,
});
