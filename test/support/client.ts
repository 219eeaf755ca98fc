// Runs the real Claude Code client in the test's scratch home, against a scripted API.
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { CLIENT } from "../../scripts/test-client.mjs";
import { run } from "./run";
import { scratchDir } from "./scratch";
import { scriptedApi } from "./scripted-api";

export { agent, bash, reply, scriptedApi, tool } from "./scripted-api";
export { CLIENT };

/** The folder to put on PATH so that `claude` is this client. */
export const CLIENT_DIR = dirname(CLIENT);

const INHERITED = /^(PATH|HOME|USERPROFILE|SYSTEMROOT|CLAUDE_CONFIG_DIR|ATTRACTORFLOW_.*)$/i;
const TOOLS = "Bash,Read,Edit,Write,Grep,Glob,Agent";

/** As the `env` of `run` or `attractor`: drops the developer's variables, and sends the client to `api` alone. */
export function clientEnv(api) {
  const dropped = Object.keys(process.env).filter((name) => !INHERITED.test(name));
  const temporary = scratchDir();
  return {
    ...Object.fromEntries(dropped.map((name) => [name, undefined])),
    ANTHROPIC_BASE_URL: api.url,
    ANTHROPIC_API_KEY: "scripted",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    TMPDIR: temporary,
    CLAUDE_CODE_TMPDIR: temporary,
  };
}

/** `claude <args>`, such as `["plugin", "validate", ROOT]`. Resolves to `{ code, stdout, stderr }`. */
export async function claude(args, { api, env, cwd, input } = {}) {
  if (!existsSync(CLIENT)) throw new Error("the client is not installed: run `node scripts/setup.mjs`");
  // Some API is always set, so that no command can reach the real one.
  return run(CLIENT, args, { cwd, input, env: { ...clientEnv(api ?? (await scriptedApi())), ...env } });
}

/** Older clients have no `--strict`. */
export const validate = (folder) =>
  claude(["plugin", "validate", ...(process.env.TEST_CLIENT_VERSION ? [] : ["--strict"]), folder]);

/**
 * `claude -p <prompt>` with the usual tools allowed, in `cwd` or else a new folder. `pluginDir: ROOT` loads this
 * checkout. Adds `cwd`, `sessionId`, `result` (the answer) and `events` (hook runs among them) to what `claude` gives.
 */
export async function runSession(api, prompt, { pluginDir, args = [], env, cwd = scratchDir() } = {}) {
  const flags = [
    ...["--permission-mode", "acceptEdits", "--allowedTools", TOOLS],
    ...["--output-format", "stream-json", "--verbose", "--include-hook-events"],
    ...(pluginDir ? ["--plugin-dir", pluginDir] : []),
  ];
  const output = await claude(["-p", prompt, ...flags, ...args], { api, env, cwd });
  const events = output.stdout
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line));
  const last = events.findLast(({ type }) => type === "result");
  if (!last) throw new Error(`the client exited with ${output.code} and no result: ${output.stderr}`);
  return { ...output, cwd, events, sessionId: last.session_id, result: last.result };
}
