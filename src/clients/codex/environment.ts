// What Codex tells the programs that it starts.
import { homedir } from "node:os";
import { join, resolve } from "node:path";

export const clientDir = (): string => resolve(process.env.CODEX_HOME || join(homedir(), ".codex"));

/** Set for the agent's commands, and not for hooks. Older versions have only the thread's id. */
export const sessionId = (): string | undefined =>
  process.env.CODEX_SESSION_ID || process.env.CODEX_THREAD_ID || undefined;
