// What an agent did, in the one shape that every client is read into. Text is still raw.

export interface ToolCall {
  id: string;
  tool: string;
  input: Record<string, unknown>;
  /** The result as the model saw it, without the client's own remarks. */
  output: string;
  /** Absent if the client reported no error. A call that was cancelled or never answered was `interrupted`. */
  status?: "failed" | "refused" | "interrupted";
  /** What the user said when they refused it. */
  reason?: string;
  /** The end of the output is missing. */
  cutOff?: boolean;
  /** The client did not say how the command exited, so only its output can show that it passed. */
  exitHidden?: boolean;
}

interface Moment {
  /** Null for the main agent. */
  agentId: string | null;
  /** Milliseconds since 1970, or 0 if unknown. */
  at: number;
}

/** The client has started. Unless it has `resumed` a run, earlier steps are no evidence about this one. */
export interface Start extends Moment {
  type: "start";
  resumed: boolean;
}

/** What a person typed or, for a subagent, the task that it was given. Empty for a turn that the client began. */
export interface Prompt extends Moment {
  type: "prompt";
  text: string;
}

/** The words of one model response, which may be none, and what it cost. It comes before its calls. */
export interface Reply extends Moment {
  type: "reply";
  text: string;
  tokens: { input: number; output: number; cacheRead: number; cacheWrite: number };
}

/** The tool calls of one model response. */
export interface Batch extends Moment {
  type: "batch";
  calls: ToolCall[];
  /** The shell's folder once they were done. */
  cwd?: string;
  /** A subagent's task, from a client that has no prompt for it. */
  task?: string;
  /** For a client that reports calls one by one: these are of the same response as the batch before. */
  continues?: boolean;
  /** An earlier hook may have reported these calls already. */
  mayRepeat?: boolean;
}

/** A call failed. For clients that say so apart from its batch, which follows. */
export interface CallFailed extends Moment {
  type: "call-failed";
  id: string;
}

/** The agent describes its state in its own words, with its goal if that has changed. */
export interface State extends Moment {
  type: "state";
  text: string;
  goal?: string;
}

/** The client replaced the conversation with a summary, so the agent no longer has what it read. */
export interface Compaction extends Moment {
  type: "compaction";
}

/** The message that ends a turn, or a subagent's work. */
export interface FinalMessage extends Moment {
  type: "final";
  text: string;
  /** The agent can be given another turn, without spoiling its answer. */
  canContinue?: boolean;
  /** Work that goes on in the background: a shell command, or else another agent. */
  background?: { command?: string }[];
}

/** The turn ended with no final message. */
export interface Abort extends Moment {
  type: "abort";
  cause: "error" | "turn-limit" | "user";
  text?: string;
}

/** The client has exited. */
export interface End extends Moment {
  type: "end";
}

export type AgentEvent = Start | Prompt | Reply | Batch | CallFailed | State | Compaction | FinalMessage | Abort | End;

/** Once in a saved session, before any other event. */
export interface SessionInfo {
  type: "session";
  sessionId: string;
  /** Set when the whole file is one subagent's. */
  agentId: string | null;
  /** The folder that the session started in. */
  project: string | null;
  /** It was a job, with nobody at the keyboard. */
  headless: boolean;
}

/** The client's own name for a saved session. A later one replaces an earlier. */
export interface Title {
  type: "title";
  text: string;
}

export type SavedEvent = SessionInfo | Title | AgentEvent;
