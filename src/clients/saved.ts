// Finds and reads saved sessions, whichever client wrote them.
import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { Readable } from "node:stream";
import { globSync } from "tinyglobby";
import type { SavedEvent, SessionInfo } from "../events/events";
import { readChunks } from "../files/chunks";
import { listDir, readHead, readText } from "../files/files";
import { projectOf } from "../files/projects";
import type { Client } from "./client";
import { CLIENTS } from "./clients";
import { callingSessionIds } from "./surroundings";

/** A session's own file, and those of its subagents. */
export interface SessionFiles {
  path: string;
  subagents: string[];
}

export interface ReadOptions {
  /** Begin at this byte. */
  start?: number;
  chunkBytes?: number;
  /** What the file holds, if it has been read already. */
  bytes?: Buffer;
  onUnreadable?: () => void;
  /** Told which client's file it is, before the first event. */
  onClient?: (client: Client) => void;
}

const HEAD_BYTES = 4096;

/** Streams a file, a pipe or, for "-", standard input. The first event is always `session`. */
export async function* readSaved(path: string, options: ReadOptions = {}): AsyncGenerator<SavedEvent> {
  const { start, chunkBytes = 512 * 1024, onUnreadable } = options;
  let stream: AsyncIterable<Buffer> | undefined = options.bytes && Readable.from([options.bytes]);
  stream ??= path === "-" ? process.stdin : readChunks(path, start, chunkBytes);
  const chunks = stream[Symbol.asyncIterator]();
  try {
    const first: Buffer[] = [];
    for (let size = 0; size < HEAD_BYTES; size += first.at(-1)?.length ?? 0) {
      const next = await chunks.next();
      if (next.done) break;
      first.push(next.value);
    }
    const opening = Buffer.concat(first);
    const head = start ? readHead(path, HEAD_BYTES) : opening.toString("utf8", 0, HEAD_BYTES);
    const client = CLIENTS.find(({ saved }) => saved.recognises(head)) ?? (CLIENTS.at(-1) as Client);
    async function* bytes() {
      yield opening;
      yield* { [Symbol.asyncIterator]: () => chunks };
    }
    options.onClient?.(client);
    yield* client.saved.read({ path, bytes: bytes(), onUnreadable });
  } finally {
    await chunks.return?.();
  }
}

/** Whose session a file is, and where it began, from its first records. */
async function glanceAt(path: string): Promise<SessionInfo | undefined> {
  for await (const event of readSaved(path, { chunkBytes: 16 * 1024 }))
    return event.type === "session" ? event : undefined;
  return undefined;
}

/** The files named, and all sessions under the folders named. */
export function findSaved(paths: string[]): SessionFiles[] {
  const found = paths.flatMap((given) => {
    if (given === "-") return [given];
    const stats = statSync(given, { throwIfNoEntry: false });
    if (!stats) throw new Error(`${given} does not exist`);
    return stats.isDirectory() ? sessionsUnder(resolve(given)) : [resolve(given)];
  });
  const sessions = [...new Set(found)].map((path) => ({
    path,
    subagents: CLIENTS.flatMap(({ saved }) => saved.subagentFiles?.(path) ?? []),
  }));
  const nested = new Set(sessions.flatMap(({ subagents }) => subagents));
  return sessions.filter(({ path }) => !nested.has(path));
}

function sessionsUnder(folder: string): string[] {
  const paths = globSync("**/*.{jsonl,json}", { cwd: folder, absolute: true, dot: true }).map((path) => resolve(path));
  // Clients keep other journals beside their subagents' files, and most JSON is no session.
  const isSession = (path: string) => {
    if (path.endsWith(".jsonl")) return !/[\\/]subagents[\\/]/.test(path) || basename(path).startsWith("agent-");
    return CLIENTS.some(({ hooks, saved }) => !hooks && saved.recognises(readHead(path, HEAD_BYTES)));
  };
  return paths.filter(isSession).sort();
}

/** Where clients keep their sessions, whether or not they have made those folders. */
export const savedFolders = (): string[] => CLIENTS.flatMap(({ saved }) => saved.folders?.() ?? []);

export const findAllSaved = (): SessionFiles[] => findSaved(savedFolders().filter(existsSync));

/** The sessions of the project that `folder` is in, by the folders that they record. */
export async function findProjectSaved(folder: string): Promise<SessionFiles[]> {
  const project = projectOf(folder);
  const places = [project, folder, ...linkedWorkTrees(project)];
  const folders = CLIENTS.flatMap(({ saved }) => saved.foldersFor?.(places) ?? saved.folders?.() ?? []);
  const found: SessionFiles[] = [];
  for (const session of findSaved(folders.filter(existsSync))) {
    // A file that cannot be read is reported when its turn comes.
    const began = await glanceAt(session.path).then(
      (info) => info?.project,
      () => project,
    );
    if (began && (projectOf(began) === project || places.includes(began))) found.push(session);
  }
  return found;
}

/** Git remembers a work tree until it is pruned, even after its folder was deleted. */
function linkedWorkTrees(project: string): string[] {
  const records = join(project, ".git", "worktrees");
  const names = existsSync(records) ? listDir(records) : [];
  return names.flatMap((name) => {
    const pointer = readText(join(records, name, "gitdir"))?.trim();
    return pointer ? [dirname(resolve(records, name, pointer))] : [];
  });
}

/** The sessions whose ids are `id`, or start with it. Clients put the id in a file's name. */
export function findSavedById(id: string): SessionFiles[] {
  const startsName = new RegExp(`(?:^|-)${id.replace(/\W/g, "\\$&")}`);
  const named = findAllSaved().filter(({ path }) => !basename(path).startsWith("agent-"));
  return named.filter(
    ({ path }) =>
      basename(path).startsWith(id) || (startsName.test(basename(path)) && !/^[0-9a-f]{8}-/.test(basename(path))),
  );
}

/** The ids of the sessions that some client is still running. */
export const runningSessions = (): string[] => [
  ...callingSessionIds(),
  ...CLIENTS.flatMap(({ saved }) => saved.running?.() ?? []),
];
