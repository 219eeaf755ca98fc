// Plays a sample session to the real hook script, as Claude Code would.
import { execFile } from "node:child_process";
import { join } from "node:path";
import type { SavedEvent } from "../events/events";
import { packageDir } from "../files/paths";

export async function playToHooks(events: AsyncIterable<SavedEvent>) {
  const steers: { step: number; text: string }[] = [];
  let session_id = "";
  let step = 0;
  for await (const event of events) {
    if (event.type === "session") session_id = event.sessionId;
    if (event.type === "prompt") await fire({ session_id, hook_event_name: "UserPromptSubmit", prompt: event.text });
    if (event.type !== "batch") continue;
    const tool_calls = event.calls.map(({ id, tool, input, output, status }) => ({
      tool_use_id: id,
      tool_name: tool,
      tool_input: input,
      tool_response: status === "failed" ? `Exit code 1\n${output}` : output,
    }));
    // With no folder, a passing test takes no checkpoint of whatever happens to be at the sample's path.
    const text = await fire({ session_id, hook_event_name: "PostToolBatch", tool_calls });
    step += tool_calls.length;
    if (text) steers.push({ step, text });
  }
  return { sessionId: session_id, steers };
}

/** What the hook tells the agent, if anything. */
function fire(payload: object): Promise<string | undefined> {
  const script = join(packageDir(), "dist", "hooks-claude-code.js");
  const env = { ...process.env, CLAUDE_PROJECT_DIR: undefined };
  return new Promise((resolve, reject) => {
    execFile(process.execPath, [script], { env }, (error, stdout) =>
      error ? reject(error) : resolve(stdout ? JSON.parse(stdout).hookSpecificOutput?.additionalContext : undefined),
    ).stdin?.end(JSON.stringify(payload));
  });
}
