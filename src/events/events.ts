// What an agent did, in the one shape that both hook payloads and transcripts are read into. Text is still raw.

export interface ToolCall {
  id: string;
  tool: string;
  input: Record<string, unknown>;
  /** The result as the model saw it; null if the call never got one. */
  output: string | null;
  /** The client's error flag. */
  flagged: boolean;
}

interface Moment {
  /** Null for the main agent. */
  agentId: string | null;
  /** Milliseconds since 1970, or 0 if unknown. */
  at: number;
}

/** What a person typed or, for a subagent, the task that it was given. */
export interface Prompt extends Moment {
  type: "prompt";
  text: string;
}

/** The tool calls of one model response. */
export interface Batch extends Moment {
  type: "batch";
  calls: ToolCall[];
}

/** The words of one model response, which may be none, and what it cost. It comes before its batch. */
export interface Reply extends Moment {
  type: "reply";
  text: string;
  tokens: { input: number; output: number; cacheRead: number; cacheWrite: number };
}

/** The client replaced the conversation with a summary, so the agent no longer has what it read. */
export interface Compaction extends Moment {
  type: "compaction";
}

/** Once per transcript, before any other event. */
export interface SessionInfo {
  type: "session";
  sessionId: string;
  /** Set when the whole file is one subagent's. */
  agentId: string | null;
  /** The folder that the session started in. */
  project: string | null;
}

export type AgentEvent = Prompt | Batch | Reply | Compaction;
export type TranscriptEvent = SessionInfo | AgentEvent;
