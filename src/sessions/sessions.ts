// Finds stored sessions. With thousands of them, only those that are asked for are read whole.
import { statSync } from "node:fs";
import { join } from "node:path";
import { listDir, readHead } from "../files/files";
import { contains } from "../files/folders";
import { sessionDir, sessionsDir, trajectoryPath } from "../files/paths";
import { readStored } from "../files/stored-file";
import { emptyTrajectory, TRAJECTORY_FORMAT, type Trajectory } from "../monitor/trajectory";
import { oneLine } from "../text/text";
import { currentSessionId } from "./session-name";

export interface Session {
  main: Trajectory;
  subagents: Trajectory[];
}

export interface SessionFile {
  path: string;
  modifiedAt: number;
}

const HEAD = /^\{"version":\d+,"project":("(?:[^"\\]|\\.)*"|null),"sessionId":("(?:[^"\\]|\\.)*")/;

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
  const [, project, sessionId] = HEAD.exec(readHead(path, 256)) ?? HEAD.exec(readHead(path, 16_384)) ?? [];
  return project && sessionId ? { project: JSON.parse(project), sessionId: JSON.parse(sessionId) } : undefined;
}

/** Whether a session belongs to the project that `folder` is in. */
const isOfProject = (project: string | null | undefined, folder: string): boolean =>
  !!project && contains(project, folder);

export function readSession(sessionId: string): Session | undefined {
  const main = readStored(trajectoryPath(sessionId), TRAJECTORY_FORMAT);
  const subagents = trajectoriesIn(sessionDir(sessionId)).flatMap((path) => readStored(path, TRAJECTORY_FORMAT) ?? []);
  subagents.sort((a, b) => a.startedAt - b.startedAt);
  const [first] = subagents;
  if (main) return { main, subagents };
  return first && { main: emptyTrajectory({ sessionId, project: first.project, agentId: null }), subagents };
}

/** `--session`, then the environment, then the latest session of the project that we are in. */
export function chooseSessionId(given?: string, folder = process.cwd()): string | undefined {
  const named = given ?? currentSessionId();
  if (named !== undefined) return named;
  const others = new Set<string | null>();
  for (const { path } of sessionFiles()) {
    const head = peek(path);
    if (!head || others.has(head.project)) continue;
    if (isOfProject(head.project, folder)) return head.sessionId;
    others.add(head.project);
  }
  return undefined;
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
