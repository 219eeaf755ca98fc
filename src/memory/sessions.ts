// A saved Claude Code session as a conversation.
import { homedir } from "node:os";
import { readSaved } from "../clients/saved";
import type { ToolCall } from "../events/events";
import type { Conversation, Message } from "./rules/conversation";
import { projectName } from "./stores/location";

export interface SavedSession {
  conversation: Conversation;
  sessionId?: string;
  folder: string | null;
}

const editedFile = ({ tool, input }: ToolCall) => {
  const path = input.file_path ?? input.notebook_path;
  return /^(?:Multi|Notebook)?Edit$|^Write$/.test(tool) && typeof path === "string" ? [path] : [];
};

/** What the user and the main agent said, and which files were edited. No tool's output is read. */
export async function readSavedSession(path: string, bytes?: Buffer): Promise<SavedSession> {
  const messages: Message[] = [];
  let session: Omit<SavedSession, "conversation"> = { folder: null };
  for await (const event of readSaved(path, { bytes })) {
    if (event.type === "session") session = { sessionId: event.sessionId, folder: event.project };
    else if (event.type === "title" || event.agentId !== null) continue;
    else if (event.type === "batch") {
      const files = event.calls.flatMap(editedFile);
      const last = messages.at(-1);
      if (last && files.length > 0) last.files = [...(last.files ?? []), ...files];
    } else if ((event.type === "prompt" || event.type === "reply") && event.text) {
      messages.push({ role: event.type === "prompt" ? "user" : "assistant", content: event.text, at: event.at });
    }
  }
  const { folder } = session;
  return {
    ...session,
    conversation: { messages, project: folder && folder !== homedir() ? projectName(folder) : undefined },
  };
}

/** When a session began and whether it was a headless job, from its first message alone. */
export async function glanceAt(path: string): Promise<{ startedAt: number; headless: boolean }> {
  let headless = false;
  for await (const event of readSaved(path, { chunkBytes: 16 * 1024 })) {
    if (event.type === "session") headless = event.headless;
    else if (event.type !== "title") return { startedAt: event.at, headless };
  }
  return { startedAt: 0, headless };
}
