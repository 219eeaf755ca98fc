import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Client } from "../client";
import { hooks } from "./hooks";
import { clientsDir, runningClients } from "./running";
import { readTranscript } from "./transcript";
import { foldersFor, projectsDir, subagentFiles, transcriptsDir } from "./transcript-files";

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
  activity: {
    busy: () =>
      runningClients().flatMap(({ sessionId, cwd, status }) => (status === "busy" ? { sessionId, folder: cwd } : [])),
    answersFor: (sessionId, project) =>
      existsSync(clientsDir()) && existsSync(join(transcriptsDir(project), `${sessionId}.jsonl`)),
  },
};
