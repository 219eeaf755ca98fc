// Finds the transcripts that the client has saved.
import { statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { clientDir } from "../store/paths";

export const projectsDir = (): string => join(clientDir(), "projects");

/** Where the client keeps the transcripts of sessions started in `project`. */
export const transcriptsDir = (project: string): string => join(projectsDir(), project.replace(/[^a-zA-Z0-9]/g, "-"));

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
