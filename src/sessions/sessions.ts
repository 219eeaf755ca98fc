// Finds stored sessions. With thousands of them, only those that are asked for are read whole.
import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod/mini";
import { listDir, readHead } from "../files/files";
import { contains } from "../files/folders";
import { sessionDir, sessionsDir, trajectoryPath } from "../files/paths";
import { projectOf, workTreeOf } from "../files/projects";
import { readStored } from "../files/stored-file";
import type { Session } from "../monitor/problems";
import { emptyTrajectory } from "../monitor/trajectory";
import { oneLine } from "../text/text";
import { TRAJECTORY_FORMAT } from "./format";
import { currentSessionId } from "./session-name";

export interface SessionFile {
  path: string;
  modifiedAt: number;
}

const headSchema = z.object({ project: z.nullable(z.string()), sessionId: z.string() });

const trajectoriesIn = (folder: string) =>
  listDir(folder)
    .filter((name) => name.endsWith(".json"))
    .map((name) => `${folder}/${name}`);

/** Main trajectories' files, the most recently written first. */
export function sessionFiles(): SessionFile[] {
  return trajectoriesIn(sessionsDir())
    .map((path) => ({ path, modifiedAt: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => b.modifiedAt - a.modifiedAt);
}

/** The project and id that a file opens with; undefined if it is damaged. */
export function peek(path: string): { project: string | null; sessionId: string } | undefined {
  for (const bytes of [512, 16_384]) {
    // Inside a string the quotes would be escaped, so this is the key that follows those two.
    const head = readHead(path, bytes);
    const end = head.indexOf(',"agentId":');
    try {
      if (end >= 0) return headSchema.parse(JSON.parse(`${head.slice(0, end)}}`));
    } catch {
      break;
    }
  }
  return undefined;
}

export function readSession(sessionId: string): Session | undefined {
  const main = readStored(trajectoryPath(sessionId), TRAJECTORY_FORMAT);
  const subagents = trajectoriesIn(sessionDir(sessionId)).flatMap((path) => readStored(path, TRAJECTORY_FORMAT) ?? []);
  subagents.sort((a, b) => a.startedAt - b.startedAt);
  const [first] = subagents;
  if (main) return { main, subagents };
  return first && { main: emptyTrajectory({ sessionId, project: first.project, agentId: null }), subagents };
}

/** `--session`, then the environment, then the latest session of the work tree that we are in, or of its project. */
export function chooseSessionId(given?: string, folder = process.cwd()): string | undefined {
  const named = given ?? currentSessionId();
  if (named !== undefined) return named;
  const [project, workTree] = [projectOf(folder), workTreeOf(folder)];
  // Outside a repository, all that we know of a project is the folder that its session began in.
  const isLoose = !existsSync(join(workTree, ".git"));
  const seen = new Set<string | null>();
  let inOtherWorkTree: string | undefined;
  for (const { path } of sessionFiles()) {
    const { project: began, sessionId } = peek(path) ?? {};
    if (!began || seen.has(began)) continue;
    seen.add(began);
    if (workTreeOf(began) === workTree || (isLoose && began !== homedir() && contains(began, folder))) return sessionId;
    if (projectOf(began) === project) inOtherWorkTree ??= sessionId;
  }
  return inOtherWorkTree;
}

/** As `chooseSessionId`, but the session has to exist. The start of an id is enough if only one has it. */
export function requireSession(given?: string): Session {
  const sessionId = chooseSessionId(given);
  if (sessionId === undefined) {
    throw new Error(
      `no session has been recorded for ${process.cwd()}; \`attractor sessions\` lists those of all projects`,
    );
  }
  const session = readSession(sessionId) ?? (given ? readByPrefix(given) : undefined);
  if (!session) throw new Error(`there is no session "${oneLine(sessionId, 100)}" in ${sessionsDir()}`);
  return session;
}

function readByPrefix(prefix: string): Session | undefined {
  const names = listDir(sessionsDir()).filter((name) => name.startsWith(prefix) && name.endsWith(".json"));
  const head = prefix.length >= 8 && names.length === 1 ? peek(join(sessionsDir(), names[0] ?? "")) : undefined;
  return head && readSession(head.sessionId);
}
