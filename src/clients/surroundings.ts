// The client that this process was started by, if any.
import { isStartedByClient, projectDir, sessionId } from "./claude-code/environment";
import { hooks } from "./claude-code/hooks";
import { runningClient, runningClients } from "./claude-code/running";
import { sessionId as codexSessionId } from "./codex/environment";

/** The clients' own ids for their sessions, innermost first. If both are set, it is mostly Claude Code that has given Codex a job. */
export const surroundingSessionIds = (): string[] => [codexSessionId(), sessionId()].filter((id) => id !== undefined);

export const clientSessionId = (): string | undefined => surroundingSessionIds()[0];

/** The subagent that this process's caller can turn to. Codex has none of ours. */
export const surroundingHelper = (): string | undefined => (codexSessionId() ? undefined : hooks.helper);

/** The folder that the client's session began in, or else the current one. */
export const workingProject = (): string => projectDir() ?? process.cwd();

/**
 * Returns a function that gives the client's present session. A client starts an MCP server once, so after /clear the
 * session in its environment is an old one. The client's own record has the new one. It is found by session and not as
 * our parent, which may be a shell or npx.
 */
export function followClientSession(): () => string | undefined {
  let id = sessionId();
  const find = () => (id ? runningClients().find((client) => client.sessionId === id)?.pid : undefined);
  const pid = (runningClient(process.ppid) ? undefined : find()) ?? process.ppid;
  return () => (id &&= runningClient(pid)?.sessionId ?? id);
}

/** The sessions whose agent started this process. They are running, even if a sandbox hides the client from us. */
export const callingSessionIds = (): string[] =>
  surroundingSessionIds().filter((id) => id === codexSessionId() || isStartedByClient());
