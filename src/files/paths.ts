// Where everything lives. Read on each call, so that a library user may set the variables late.
import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { hash } from "../text/text";
import { readHead } from "./files";

export const storeDir = (): string => resolve(process.env.ATTRACTORFLOW_HOME || join(homedir(), ".attractorflow"));
export const cacheDir = (): string => resolve(process.env.ATTRACTORFLOW_CACHE || join(storeDir(), "cache"));
export const configPath = (): string => join(storeDir(), "config.json");

const LOG_LINE = /^\d{4}-\d\d-\d\dT[\d:.]+Z\t[\w -]+\t/;

export const isOurLog = (path: string): boolean => statSync(path).isFile() && LOG_LINE.test(readHead(path, 128));

/** The store may be a folder in which the usual name is taken. */
export function logPath(): string {
  const usual = join(storeDir(), "errors.log");
  const isFree = [usual, `${usual}.1`].every((path) => !existsSync(path) || isOurLog(path));
  return isFree ? usual : join(storeDir(), "attractorflow-errors.log");
}

export const sessionsDir = (): string => join(storeDir(), "sessions");

/** The installed package or the checkout. Every bundle sits directly in its dist/. */
export const packageDir = (): string => join(__dirname, "..");

// The usual file systems of macOS and Windows ignore case, so there a name with capitals needs a hash too.
const PLAIN_NAME = process.platform === "linux" ? /^\w[\w-]{0,99}$/ : /^[a-z0-9_][a-z0-9_-]{0,99}$/;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)$/i;

/** Any id as a file name of its own. */
export function fileName(id: string): string {
  if (PLAIN_NAME.test(id) && !WINDOWS_DEVICE.test(id)) return id;
  const readable = id.replace(/[^\w-]+/g, "_").slice(-60);
  return `${readable}~${hash(id).toString(36)}${hash(`${id.length}${id}${id}`).toString(36)}`;
}

/** The folder of a session's subagents. Its main trajectory and side files add an extension to this path. */
export const sessionDir = (sessionId: string): string => join(sessionsDir(), fileName(sessionId));

export const trajectoryPath = (sessionId: string, agentId: string | null = null): string =>
  agentId === null ? `${sessionDir(sessionId)}.json` : join(sessionDir(sessionId), `${fileName(agentId)}.json`);

/** Holds one line: `mute:` and the kinds muted for this session alone, with commas between. */
export const sessionMutePath = (sessionId: string): string => `${sessionDir(sessionId)}.mute`;

/** Holds one word: the mode set for this session alone. */
export const sessionModePath = (sessionId: string): string => `${sessionDir(sessionId)}.mode`;
