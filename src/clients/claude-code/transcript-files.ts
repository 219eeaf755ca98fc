// Finds the transcripts that the client has saved.
import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { readHead } from "../../files/files";
import { readJsonLines } from "../../files/json-lines";
import { clientDir } from "../../files/paths";
import { parseRecord } from "./transcript-record";

export const projectsDir = (): string => join(clientDir(), "projects");

const MAX_FOLDER_NAME = 200;
const CLIENT_KEYS = ["sessionId", "leafUuid", "messageId"];

/** Where the client keeps the transcripts of sessions started in `project`. */
export function transcriptsDir(project: string): string {
  // The client sees its folder with symbolic links resolved.
  const path = existsSync(project) ? realpathSync(project) : project;
  const name = path.replace(/[^a-zA-Z0-9]/g, "-");
  if (name.length <= MAX_FOLDER_NAME) return join(projectsDir(), name);
  const digest = path.split("").reduce((value, unit) => (Math.imul(value, 31) + unit.charCodeAt(0)) | 0, 0);
  return join(projectsDir(), `${name.slice(0, MAX_FOLDER_NAME)}-${Math.abs(digest).toString(36)}`);
}

/** The transcript folders of `folder` and, inside a repository, of each folder above it up to the root. */
export function projectTranscriptDirs(folder: string): string[] {
  const chain = [folder];
  for (let at = folder; !existsSync(join(at, ".git")); chain.push(at)) {
    if (dirname(at) === at) return [transcriptsDir(folder)];
    at = dirname(at);
  }
  return chain.map(transcriptsDir);
}

/** For a file that gave no events. A real transcript may be empty, or hold only the client's bookkeeping. */
export async function requireTranscript(path: string): Promise<void> {
  if (!statSync(path).isFile()) return;
  const head = readHead(path, 1024);
  if (/^.{0,3}\0.\0.\0/s.test(head)) throw new Error("it is in UTF-16, and transcripts are UTF-8; save it as UTF-8");
  if (head.trim() === "") return;
  for await (const values of readJsonLines(path)) {
    if (values.some((value) => parseRecord(value) || CLIENT_KEYS.some((key) => key in Object(value)))) return;
  }
  throw new Error("it is not a Claude Code transcript, which has one JSON record on each line");
}

/** The files named, each with its subagents' files, and all transcripts under the folders named. */
export function findTranscripts(paths: string[]): string[] {
  const found = paths.flatMap((given) => {
    const path = resolve(given);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) throw new Error(`${given} does not exist`);
    return stats.isDirectory()
      ? transcriptsUnder(path)
      : [path, ...transcriptsUnder(join(dirname(path), basename(path, ".jsonl"), "subagents"))];
  });
  return [...new Set(found)];
}

const transcriptsUnder = (folder: string): string[] =>
  globSync("**/*.jsonl", { cwd: folder, absolute: true, dot: true })
    // Other journals live beside the subagents' transcripts.
    .filter((path) => !path.includes("/subagents/") || basename(path).startsWith("agent-"))
    .map((path) => resolve(path))
    .sort();
