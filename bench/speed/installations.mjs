// The ways of installing a build, and how each client then runs its hooks.
import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { CLIENT } from "../../scripts/test-client.mjs";
import { ROOT } from "../support/source.mjs";
import { node, timed } from "./measure.mjs";
import { claudeCalls } from "./work.mjs";

const QUIET = { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1", DISABLE_AUTOUPDATER: "1" };

function install(build, home, ...args) {
  const PATH = [dirname(CLIENT), process.env.PATH].join(delimiter);
  node([join(build, "dist/cli.js"), "install", ...args], { home, env: { ...QUIET, PATH } });
}

/** Fires an event at the hooks in `file`. `ms` is how long they block, and `cpu` is that of all of them. */
function firing(file, home, { shell, env, common }) {
  const { hooks } = JSON.parse(readFileSync(file, "utf8"));
  return (event, fields = {}) => {
    const input = JSON.stringify({ session_id: "bench", cwd: home, hook_event_name: event, ...common, ...fields });
    const groups = (hooks[event] ?? []).filter(({ matcher = "" }) => new RegExp(matcher).test(fields.tool_name));
    const runs = groups
      .flatMap((group) => group.hooks)
      .map(({ command, args, async }) => {
        const { ms, cpu } = timed(args ? command : shell, args ?? ["-c", command], { home, input, env });
        return { ms: async ? 0 : ms, cpu };
      });
    return total(runs);
  };
}

const total = (runs) => runs.reduce((a, b) => ({ ms: a.ms + b.ms, cpu: a.cpu + b.cpu }), { ms: 0, cpu: 0 });

function claudeCode(root, home) {
  const env = { CLAUDE_PLUGIN_ROOT: root, CLAUDE_PROJECT_DIR: home };
  const fire = firing(join(root, "hooks/hooks.json"), home, { shell: "/bin/sh", env });
  /** One response's calls. Only the last fires the hooks that follow each call. */
  function take(calls) {
    const tool_calls = claudeCalls(calls);
    const { tool_response, ...last } = tool_calls.at(-1);
    const own = tool_response.startsWith("Exit code")
      ? fire("PostToolUseFailure", { ...last, error: tool_response })
      : fire("PostToolUse", { ...last, tool_response });
    return total([own, fire("PostToolBatch", { tool_calls })]);
  }
  return { fire, take, batchSize: 100 };
}

/** A call as Codex's agents make it: with the shell, or as a patch. */
function forCodex({ tool, input: { command, file_path: path, old_string: before, new_string: after }, output }) {
  if (tool === "Edit") {
    const diff = `@@\n${before.replace(/^/gm, "-")}\n${after.replace(/^/gm, "+")}\n`;
    const patch = `*** Begin Patch\n*** Update File: ${path}\n${diff}*** End Patch\n`;
    return {
      asked: { type: "custom_tool_call", name: "apply_patch", input: patch },
      item: { type: "FileChange", changes: { [path]: { type: "update", unified_diff: diff } } },
      payload: { tool_name: "apply_patch", tool_input: { command: patch }, tool_response: output },
    };
  }
  const cmd = command ?? (tool === "Read" ? `cat -n ${path}` : `rg -n return ${path}`);
  const [heading = "", code = 0] = /^Exit code (\d+)\n/.exec(output) ?? [];
  const printed = output.slice(heading.length);
  return {
    asked: { type: "function_call", name: "exec_command", arguments: JSON.stringify({ cmd }) },
    item: { type: "CommandExecution", aggregated_output: printed, exit_code: Number(code) },
    payload: { tool_name: "Bash", tool_input: { command: cmd }, tool_response: printed },
  };
}

function codex(home) {
  const path = join(home, "rollout.jsonl");
  const save = (type, payload) =>
    appendFileSync(path, `${JSON.stringify({ timestamp: new Date().toISOString(), type, payload })}\n`);
  const fire = firing(join(home, ".codex/hooks.json"), home, { shell: "/bin/bash", common: { transcript_path: path } });
  save("session_meta", { id: "bench", cwd: home, source: "cli", base_instructions: "Be helpful. ".repeat(1800) });
  /** Only the last call fires hooks, which find the others in the file. */
  function take(calls) {
    const runs = [];
    for (const call of calls) {
      const { asked, item, payload } = forCodex(call);
      const fireIfLast = (event) =>
        call === calls.at(-1) && runs.push(fire(event, { ...payload, tool_use_id: call.id }));
      save("response_item", { ...asked, call_id: call.id });
      fireIfLast("PreToolUse");
      if (call === calls.at(-1)) save("event_msg", { type: "item_completed", item: { ...item, id: call.id } });
      fireIfLast("PostToolUse");
      const preamble = `Wall time: 0 seconds\nProcess exited with code ${item.exit_code ?? 0}\nOutput:\n`;
      save("response_item", {
        type: `${asked.type}_output`,
        call_id: call.id,
        output: preamble + payload.tool_response,
      });
    }
    return total(runs);
  }
  function fireInTurn(event, fields) {
    if (event === "UserPromptSubmit") save("event_msg", { type: "task_started" });
    return fire(event, fields);
  }
  return { fire: fireInTurn, take, batchSize: 25 };
}

/** Each sets a home up, and returns its client. `build` is a built checkout. */
export const INSTALLATIONS = {
  "Claude Code"(home, build = ROOT) {
    install(build, home);
    return claudeCode(join(home, ".attractorflow/plugin"), home);
  },
  "Claude Code, marketplace"(home) {
    node([join(ROOT, "scripts/release.mjs"), "release"], { home });
    return claudeCode(join(home, "release"), home);
  },
  Codex(home) {
    mkdirSync(join(home, ".codex"));
    install(ROOT, home, "--client", "codex");
    return codex(home);
  },
};
