// `claude -p` as a plain completion, so that a subscription is enough.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { x } from "tinyexec";
import { errorCode } from "../../../files/files";
import { textOf } from "../../../steps/content";
import { ENGINE_DEFAULTS, type Engine, type EngineOptions, finishedText, statusFailure, timedOut } from "./engine";

// Safe mode keeps the login, and leaves out hooks (ours too), CLAUDE.md and MCP servers.
const FLAGS = ["-p", "--safe-mode", "--tools", "", "--no-session-persistence", "--output-format", "stream-json"];

interface Event {
  type?: string;
  message?: { content?: unknown };
  is_error?: boolean;
  result?: string;
  stop_reason?: string;
  api_error?: string;
  api_error_status?: number;
}

export function clientEngine(options: EngineOptions = {}): Engine {
  const { timeoutMs, maxRetries } = { ...ENGINE_DEFAULTS, ...options };
  return {
    name: "cli",
    async call(system, user, model, maxTokens) {
      // An empty folder, because the client tells the model where it runs.
      const cwd = mkdtempSync(join(tmpdir(), "attractor-"));
      const env = {
        ATTRACTORFLOW_MODE: "off",
        // Otherwise an "@path" in a conversation would send that file.
        CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
        CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(maxTokens),
        CLAUDE_CODE_MAX_RETRIES: String(maxRetries),
      };
      const signal = AbortSignal.timeout(timeoutMs);
      try {
        writeFileSync(join(cwd, "system.txt"), system);
        const args = [...FLAGS, "--verbose", "--system-prompt-file", "system.txt", `--model=${model}`];
        const nodeOptions = { cwd, env, killSignal: "SIGKILL", windowsHide: true } as const;
        const { stdout, stderr } = await x("claude", args, { stdin: user, signal, nodePath: false, nodeOptions });
        return replyIn(stdout, stderr);
      } catch (error) {
        if (signal.aborted) throw timedOut(timeoutMs);
        throw errorCode(error) === "ENOENT" ? new Error("the `claude` program is not on PATH") : error;
      } finally {
        rmSync(cwd, { recursive: true, force: true, maxRetries: 3 });
      }
    },
  };
}

function replyIn(stdout: string, stderr: string): string {
  const events = stdout.split("\n").flatMap((line): Event[] => (/^\{.*\}\s*$/s.test(line) ? [JSON.parse(line)] : []));
  const end = events.findLast(({ type }) => type === "result");
  if (!end) throw new Error(`\`claude -p\` ended with no result: ${stderr.trim() || "it printed no error"}`);
  if (end.api_error === "no_credential") throw new Error("Claude Code has no login: run `claude` and sign in");
  if (end.api_error_status) throw statusFailure(end.api_error_status, end.result ?? "");
  // The client asks for the rest of a reply that was cut off, and its result holds only the last piece.
  const pieces = events.map(({ type, message }) => (type === "assistant" ? textOf(message?.content) : ""));
  const text = finishedText(pieces.join(""), end.api_error === "max_output_tokens" ? "max_tokens" : end.stop_reason);
  if (end.is_error) throw new Error(`\`claude -p\` failed: ${end.result}`);
  return text;
}
