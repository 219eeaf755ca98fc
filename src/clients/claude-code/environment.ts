// What Claude Code tells the programs that it starts.
import { homedir } from "node:os";
import { join, resolve } from "node:path";

export const clientDir = (): string => resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"));

/** Set for hooks and MCP servers, and not for the agent's commands. */
export const projectDir = (): string | undefined => process.env.CLAUDE_PROJECT_DIR || undefined;

export const sessionId = (): string | undefined => process.env.CLAUDE_CODE_SESSION_ID || undefined;

export const isStartedByClient = (): boolean => process.env.CLAUDECODE === "1";

/** Whether the client was started for a job under `claude -p` or the SDK, with nobody at the keyboard. */
export const isHeadless = (entrypoint = process.env.CLAUDE_CODE_ENTRYPOINT): boolean =>
  /^sdk|github-action/.test(entrypoint ?? "");
