import type { Client } from "../client";
import { hooks } from "./hooks";
import { readSession } from "./session";
import { runningSessions, sessionFolders, subagentFiles } from "./session-files";

export const codex: Client = {
  name: "codex",
  title: "Codex",
  hooks,
  saved: {
    recognises: (head) =>
      /^\s*\{[^{]*"type":\s*"(?:session_meta|response_item|event_msg|turn_context)",\s*"payload":/m.test(head),
    read: readSession,
    folders: sessionFolders,
    subagentFiles,
    running: runningSessions,
  },
};
