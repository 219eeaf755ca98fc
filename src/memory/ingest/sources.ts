// The files, folders and text that `memory ingest` and `memory compare` take.
import { createReadStream, statSync } from "node:fs";
import { basename } from "node:path";
import { type JSONVisitor, printParseErrorCode, visit } from "jsonc-parser";
import { findSaved, type SessionFiles } from "../../clients/saved";
import { decodeText } from "../../files/files";
import { sum } from "../../geometry/geometry";
import { onEveryCore } from "../../sessions/threads";
import { tolerantSettings } from "../../settings/settings";
import { messageOf } from "../../text/text";
import type { SessionDigest } from "../lessons/digest";
import { Digester } from "../lessons/digester";
import { type Conversation, compact, type Message, withKeys } from "../rules/conversation";
import { messagesSchema, validate } from "../service/input";
import { isExcluded, type MemorySettings } from "../settings";
import { readSavedSession, startOf } from "./saved-session";

export interface Sources {
  count: number;
  /** What each holds, or why it is left out, or what is wrong with it. One that cannot be read does not stop the rest. */
  read(): AsyncGenerator<Source>;
}

export type Source = { name: string } & (Contents | { reason: string } | { error: string });

interface Contents {
  conversation: Conversation;
  digests: SessionDigest[];
}

/** For text and JSON, which are read whole. A transcript is streamed, and may be of any size. */
const MAX_BYTES = 16 * 1024 * 1024;

const readSessions = onEveryCore("ingest", (files: SessionFiles, settings: MemorySettings) =>
  readSession(files, settings),
);

/** "-" is standard input. The sessions in a folder come oldest first, so that the latest weigh the most. */
export async function sourcesOf(paths: string[], settings: MemorySettings): Promise<Sources> {
  const parts: Sources[] = [];
  for (const path of paths) {
    const stats = path === "-" ? undefined : statSync(path, { throwIfNoEntry: false });
    if (path !== "-" && !stats) throw new Error(`${path} does not exist`);
    const [session] = stats?.isFile() && path.endsWith(".jsonl") ? findSaved([path]) : [];
    if (stats?.isDirectory()) parts.push(await sessionsIn(path, settings));
    else if (session) parts.push(single(path, () => readSession(session, settings)));
    else parts.push(single(path, async () => contentsOf(await readWhole(path), path, settings)));
  }
  const count = sum(parts.map((part) => part.count));
  if (count === 0) throw new Error(`there are no transcripts in ${paths.join(" or ")}`);
  return {
    count,
    async *read() {
      for (const part of parts) yield* part.read();
    },
  };
}

const single = (path: string, read: () => Promise<Contents | { reason: string }>): Sources => ({
  count: 1,
  async *read() {
    const found = await read().catch((error: unknown) => ({ error: messageOf(error) }));
    yield { name: path === "-" ? "standard input" : path, ...found };
  },
});

async function sessionsIn(folder: string, settings: MemorySettings): Promise<Sources> {
  const wanted: (SessionFiles & { startedAt: number })[] = [];
  const leftOut: Source[] = [];
  for (const files of findSaved([folder]).filter(({ path }) => !basename(path).startsWith("agent-"))) {
    // A file that cannot be opened is reported when its turn comes.
    const start = await startOf(files.path).catch(() => ({ startedAt: 0 }));
    const reason = whyLeftOut(start, settings);
    if (reason) leftOut.push({ name: files.path, reason });
    else wanted.push({ ...files, startedAt: start.startedAt });
  }
  wanted.sort((a, b) => a.startedAt - b.startedAt);
  return {
    count: wanted.length + leftOut.length,
    async *read() {
      for await (const { files, ...outcome } of readSessions(wanted, settings, { isCallerBusy: true })) {
        yield { name: files.path, ...("error" in outcome ? outcome : outcome.result) };
      }
      yield* leftOut;
    },
  };
}

/** For a session that was not named itself, but lies in a folder that was. */
function whyLeftOut(
  { headless, sessionId, project = null }: Awaited<ReturnType<typeof startOf>>,
  settings: MemorySettings,
) {
  if (headless && !settings.headless) return "headless";
  if (isExcluded(settings, project)) return "excluded";
  const { mode, modeSource } = tolerantSettings({ sessionId, project: project ?? undefined });
  return mode === "off" && ["session", "project", "unreadable"].includes(modeSource) ? "mode off" : undefined;
}

async function readSession(
  files: SessionFiles,
  settings: MemorySettings,
  bytes?: Buffer,
): Promise<Contents | { reason: string }> {
  const { conversation, digest, folder } = await readSavedSession(files, { bytes });
  return isExcluded(settings, folder)
    ? { reason: "excluded" }
    : { conversation: compact(conversation), digests: [digest] };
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

async function contentsOf(
  text: string,
  name: string,
  settings: MemorySettings,
): Promise<Contents | { reason: string }> {
  const isJsonLines = /^\{.*\}[ \t\r]*\n\s*\{|^\{"(?:type|parentUuid)":/.test(text);
  if (isJsonLines) return readSession({ path: name, subagents: [] }, settings, Buffer.from(text));
  // Plain text may be anyone's words, so it yields no habit.
  if (!name.endsWith(".json") && !/^(?:\[\s*)?\{\s*"/.test(text)) {
    return { conversation: { messages: [{ role: "user", content: text }] }, digests: [] };
  }
  const json = jsonIn(text) as { messages?: unknown } | null;
  const messages = validate(messagesSchema, json?.messages ?? json, "the list of messages");
  return { conversation: { messages }, digests: [digestOf(messages)] };
}

/** With no id of its own, a conversation is known by how it begins. */
function digestOf(messages: Message[]): SessionDigest {
  const digester = new Digester();
  for (const { role, content: text, at = 0 } of messages) {
    if (role === "user") digester.add({ type: "prompt", agentId: null, at, text });
  }
  const digest = digester.digest({
    sessionId: withKeys(messages.slice(0, 2)).at(-1)?.key ?? "",
    project: null,
    workTree: null,
  });
  return { ...digest, at: digest.at || Date.now() };
}
