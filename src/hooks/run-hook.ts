// What every hook does around its own job: read the payload, print at most one JSON object, and exit 0 whatever happens.
import { writeSync } from "node:fs";
import { type Payload, parsePayload } from "../clients/claude-code/payload";
import { logError } from "../files/log";
import { readStdin } from "../files/stdin";
import { currentSessionId } from "../sessions/session-name";
import { loadSettings, type Settings } from "../settings/settings";

export interface HookCall {
  payload: Payload;
  settings: Settings;
  project: string | null;
  /** Null for the main agent. */
  agentId: string | null;
  now: number;
}

export interface HookReply {
  /** For the agent's next request. */
  context?: string;
  /** For the user's screen. */
  notice?: string;
  /** Stops the agent, for this reason. */
  halt?: string;
}

export type Hook = (call: HookCall) => Promise<HookReply | undefined>;

export async function runHook(event: string, hook: Hook): Promise<void> {
  const log = (error: unknown) => logError(event, error);
  process.on("uncaughtException", log);
  try {
    const payload = parsePayload(readStdin());
    const project = process.env.CLAUDE_PROJECT_DIR || payload.cwd || null;
    const settings = loadSettings(
      { sessionId: currentSessionId(payload.session_id), project: project ?? undefined },
      log,
    );
    if (settings.mode === "off") return;
    const reply = await hook({ payload, settings, project, agentId: payload.agent_id || null, now: Date.now() });
    if (settings.mode !== "observe" && (reply?.context || reply?.notice || reply?.halt)) print(event, reply);
  } catch (error) {
    log(error);
  }
}

function print(hookEventName: string, { context, notice, halt }: HookReply): void {
  const output = {
    ...(halt && { continue: false, stopReason: halt }),
    systemMessage: notice,
    hookSpecificOutput: context ? { hookEventName, additionalContext: context } : undefined,
  };
  // Not process.stdout, whose streams take longer to load than the rest of a hook takes to run.
  writeSync(1, JSON.stringify(output));
}
