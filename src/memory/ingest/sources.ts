// The files, folders and text that `memory ingest` and `memory compare` take.
import { createReadStream, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { type JSONVisitor, printParseErrorCode, visit } from "jsonc-parser";
import { findSaved } from "../../clients/saved";
import { decodeText } from "../../files/files";
import { tolerantSettings } from "../../settings/settings";
import type { Conversation } from "../rules/conversation";
import { messagesSchema, validate } from "../service/input";
import { glanceAt, readSavedSession } from "../sessions";
import { isExcluded, type MemorySettings } from "../settings";

export interface Source {
  name: string;
  /** The conversation, or why it is left out. */
  read(): Promise<Conversation | string>;
}

/** For text and JSON, which are read whole. A transcript is streamed, and may be of any size. */
const MAX_BYTES = 16 * 1024 * 1024;

/** "-" is standard input. The sessions in a folder come oldest first, so that the latest weigh the most. */
export async function sourcesOf(paths: string[], settings: MemorySettings): Promise<Source[]> {
  const sources: Source[][] = [];
  for (const name of paths) {
    const stats = name === "-" ? undefined : statSync(name, { throwIfNoEntry: false });
    if (name !== "-" && !stats) throw new Error(`${name} does not exist`);
    if (stats?.isDirectory()) sources.push(await sessionsIn(name, settings));
    else if (stats?.isFile() && name.endsWith(".jsonl")) {
      sources.push([{ name, read: () => readSession(resolve(name), settings, false) }]);
    } else sources.push([{ name, read: async () => conversationIn(await readWhole(name), name, settings) }]);
  }
  return sources.flat();
}

async function sessionsIn(folder: string, settings: MemorySettings): Promise<Source[]> {
  const found = [];
  for (const name of findSaved([folder])
    .map(({ path }) => path)
    .filter((path) => !basename(path).startsWith("agent-"))) {
    // A file that cannot be opened is reported when its turn comes.
    const { startedAt, headless } = await glanceAt(name).catch(() => ({ startedAt: 0, headless: false }));
    const read = async () => (headless && !settings.headless ? "headless" : readSession(name, settings, true));
    found.push({ name, read, startedAt });
  }
  if (found.length === 0) throw new Error(`there are no transcripts in ${folder}`);
  return found.sort((a, b) => a.startedAt - b.startedAt);
}

async function readSession(
  path: string,
  settings: MemorySettings,
  inBulk: boolean,
  bytes?: Buffer,
): Promise<Conversation | string> {
  const { conversation, sessionId, folder } = await readSavedSession(path, bytes);
  if (isExcluded(settings, folder)) return "excluded";
  const { mode, modeSource } = tolerantSettings({ sessionId, project: folder ?? undefined });
  const switchedOff = mode === "off" && (modeSource === "session" || modeSource === "project");
  return inBulk && switchedOff ? "mode off" : conversation;
}

async function readWhole(name: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of name === "-" ? process.stdin : createReadStream(name)) {
    size += chunk.length;
    if (size > MAX_BYTES) throw new Error(`it is over ${MAX_BYTES / 2 ** 20} MB, and only a .jsonl transcript may be`);
    chunks.push(chunk);
  }
  return textIn(Buffer.concat(chunks));
}

export function textIn(bytes: Uint8Array): string {
  const text = decodeText(bytes).trim();
  if (text.includes("\0")) throw new Error("it is not text");
  if (!text) throw new Error("it is empty");
  return text;
}

/** JSON.parse's own errors often give no place, and quote the text, which may hold a secret. */
export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(`it is not valid JSON${firstMistake(text)}`);
  }
}

function firstMistake(json: string): string {
  let mistake = "";
  const onError: JSONVisitor["onError"] = (code, _offset, _length, line, column) => {
    const cause = printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
    mistake = ` at line ${line + 1}, column ${column + 1}: ${cause.toLowerCase()}`;
    throw new Error(mistake);
  };
  try {
    visit(json, { onError }, { disallowComments: true });
  } catch {
    // Stopped at the first mistake, or by nesting too deep to follow.
  }
  return mistake;
}

async function conversationIn(text: string, name: string, settings: MemorySettings): Promise<Conversation | string> {
  if (/^\{.*\}[ \t\r]*\n\s*\{|^\{"(?:type|parentUuid)":/.test(text)) {
    return readSession(name, settings, false, Buffer.from(text));
  }
  if (!name.endsWith(".json") && !/^(?:\[\s*)?\{\s*"/.test(text))
    return { messages: [{ role: "user", content: text }] };
  const json = jsonIn(text) as { messages?: unknown } | null;
  return { messages: validate(messagesSchema, json?.messages ?? json, "the list of messages") };
}
