// A client is a program that runs agents. Its folder is the only code that knows its payloads, files and phrases.
import type { AgentEvent, SavedEvent } from "../events/events";

export interface Client {
  /** As `--client` takes it, and as people know it. */
  name: string;
  title: string;
  /** Absent for a format that only holds finished runs. */
  hooks?: Hooks;
  saved: SavedSessions;
  /** Asks a model through the client's own program and login, with no tools. */
  complete?(request: CompletionRequest): Promise<Completion>;
  /** Absent if the client does not say which of its agents are at work. */
  activity?: Activity;
}

export interface Agent {
  sessionId: string;
  folder: string;
}

export interface Activity {
  /** The agents that are in the middle of a turn. */
  busy(): Agent[];
  /** Whether `busy` would list this session if it were. */
  answersFor(sessionId: string, project: string): boolean;
}

/** One call of a hook. */
export interface HookCall {
  /** The client's own name for the moment, for its reply and for the log. */
  name: string;
  /** The client's own id for its session, and its process. */
  sessionId: string;
  pid: number;
  /** Null for the main agent. */
  agentId: string | null;
  agentType?: string;
  /** The folder that the session began in, and the one that the agent is in now. */
  project: string | null;
  cwd?: string;
  /** Where the client saves this agent's steps. */
  transcript?: string;
  /** It is a job, with nobody at the keyboard. */
  headless: boolean;
  /** Whether the user would see a notice in the reply. */
  showsNotices: boolean;
  events: AgentEvent[];
}

export interface HookReply {
  /** For the agent's next request. */
  context?: string;
  /** For the user's screen. */
  notice?: string;
  /** Stops the agent, for this reason. */
  halt?: string;
}

export interface Hooks {
  /** Whether a reply can stop the agent. */
  halts: boolean;
  /** A subagent of ours that a steer may suggest. */
  helper?: string;
  /** Throws if the payload cannot be understood. */
  read(payload: string, now: number): HookCall;
  /** What to print. */
  reply(call: HookCall, reply: HookReply): string;
}

export interface Source {
  /** A file's name may say whose session it is. */
  path: string;
  bytes: AsyncIterable<Buffer>;
  /** Called for each line that cannot be read. */
  onUnreadable?: () => void;
}

export interface SavedSessions {
  /** Whether a file that starts like this is one of this client's. */
  recognises(head: string): boolean;
  /** Yields a `session` event first, even if there is no other. Throws if the text is no session. */
  read(source: Source): AsyncGenerator<SavedEvent>;
  /** Where the client keeps its sessions, if anywhere. */
  folders?(): string[];
  /** The folders that may hold sessions begun in or below these. By default, all of `folders`. */
  foldersFor?(places: string[]): string[];
  /** The files of a session's subagents, if they have their own. */
  subagentFiles?(path: string): string[];
  /** The ids of the sessions that are still going on. */
  running?(): string[];
}

export interface CompletionRequest {
  system: string;
  user: string;
  model: string;
  maxTokens: number;
  maxRetries: number;
  signal: AbortSignal;
}

export interface Completion {
  text: string;
  /** As the Messages API names it. */
  stopReason?: string;
  /** With the HTTP status, if the API was the cause. */
  failure?: { message: string; status?: number };
}
