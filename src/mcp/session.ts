// Which session an MCP server is serving.
import { runningClient, runningClients } from "../clients/claude-code/running";
import { currentSessionId } from "../sessions/session-name";

/**
 * The client starts a server once, so after /clear the session in its environment is an old one. The client's own
 * record has the new one. It is found by session and not as our parent, which may be a shell or npx.
 */
export function followClient(): () => string | undefined {
  let sessionId = process.env.CLAUDE_CODE_SESSION_ID || undefined;
  const find = () => (sessionId ? runningClients().find((client) => client.sessionId === sessionId)?.pid : undefined);
  const pid = (runningClient(process.ppid) ? undefined : find()) ?? process.ppid;
  return () => {
    sessionId &&= runningClient(pid)?.sessionId ?? sessionId;
    return currentSessionId(sessionId);
  };
}
