import type { Client } from "../client";
import { hooks } from "./hooks";
import { runningClients } from "./running";
import { readTranscript } from "./transcript";
import { foldersFor, projectsDir, subagentFiles } from "./transcript-files";

export const claudeCode: Client = {
  name: "claude-code",
  title: "Claude Code",
  hooks,
  saved: {
    recognises: (head) => /"(?:parentUuid|sessionId|leafUuid|session_id)":/.test(head),
    read: readTranscript,
    folders: () => [projectsDir()],
    foldersFor,
    subagentFiles,
    running: () => runningClients().map(({ sessionId }) => sessionId),
  },
  complete: async (request) => (await import("./completion")).complete(request),
};
