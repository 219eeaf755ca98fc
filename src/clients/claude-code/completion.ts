// `claude -p` as a plain completion, so that a subscription is enough.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { x } from "tinyexec";
import type { Completion, CompletionRequest } from "../client";
import { textOf } from "../content";
import { findProgram } from "./program";

interface PrintedEvent {
  type?: string;
  message?: { content?: unknown };
  is_error?: boolean;
  result?: string;
  stop_reason?: string;
  api_error?: string;
  api_error_status?: number;
}

const FLAGS = ["-p", "--tools", "", "--no-session-persistence", "--output-format", "stream-json", "--verbose"];
/** Keeps the login and the provider's settings, and leaves out hooks (ours too), CLAUDE.md and MCP servers. */
const SAFE_MODE = ["--safe-mode"];
/** The same for a client before 2.1.169, at the price of reading no settings at all. */
const NO_SETTINGS = ["--setting-sources", "", "--strict-mcp-config", "--disable-slash-commands"];

export async function complete(request: CompletionRequest): Promise<Completion> {
  const program = resolve(findProgram());
  // An empty folder, because the client tells the model where it runs.
  const cwd = mkdtempSync(join(tmpdir(), "attractor-"));

  async function run(isolation: string[], apiKey?: string) {
    const env = {
      ANTHROPIC_API_KEY: apiKey,
      ATTRACTORFLOW_MODE: "off",
      // Otherwise an "@path" in a conversation would send that file.
      CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
      CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(request.maxTokens),
      CLAUDE_CODE_MAX_RETRIES: String(request.maxRetries),
    };
    const args = [...FLAGS, ...isolation, "--system-prompt-file", "system.txt", `--model=${request.model}`];
    const nodeOptions = { cwd, env, killSignal: "SIGKILL", windowsHide: true } as const;
    const options = { stdin: request.user, signal: request.signal, nodePath: false, nodeOptions };
    const { stdout, stderr } = await x(program, args, options);
    const events = stdout
      .split("\n")
      .flatMap((line): PrintedEvent[] => (/^\{.*\}\s*$/s.test(line) ? [JSON.parse(line)] : []));
    return { events, end: events.findLast(({ type }) => type === "result"), stderr };
  }

  try {
    writeFileSync(join(cwd, "system.txt"), request.system);
    let isolation = SAFE_MODE;
    let printed = await run(isolation);
    if (!printed.end && printed.stderr.includes("--safe-mode")) {
      isolation = NO_SETTINGS;
      printed = await run(isolation);
    }
    // The client prefers a key to a login, and a key is billed. So it gets the key only if it has nothing else.
    const apiKey = process.env.ANTHROPIC_API_KEY;
    if (apiKey && lacksLogin(printed.end)) printed = await run(isolation, apiKey);
    if (!printed.end)
      throw new Error(`\`claude -p\` ended with no result: ${printed.stderr.trim() || "it printed no error"}`);
    return completionOf(printed.events, printed.end);
  } finally {
    rmSync(cwd, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Older clients say so only in words. */
const lacksLogin = (end: PrintedEvent | undefined) =>
  end?.api_error === "no_credential" || (end?.is_error === true && /^Not logged in/.test(end.result ?? ""));

function completionOf(events: PrintedEvent[], end: PrintedEvent): Completion {
  if (lacksLogin(end)) throw new Error("Claude Code has no login: run `claude` and sign in");
  // The client asks for the rest of a reply that was cut off, and its result holds only the last piece.
  const text = events.map(({ type, message }) => (type === "assistant" ? textOf(message?.content) : "")).join("");
  const stopReason = end.api_error === "max_output_tokens" ? "max_tokens" : end.stop_reason;
  if (!end.is_error) return { text, stopReason };
  return {
    text,
    stopReason,
    failure: { message: `\`claude -p\` failed: ${end.result}`, status: end.api_error_status },
  };
}
