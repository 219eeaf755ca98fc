// A conversation as the memory takes it in: which part is new, and how much of that is read.

import { sum } from "../../geometry/geometry";
import { withoutPrivate } from "../../redaction/private";
import { redact } from "../../redaction/redact";
import { hash, printable } from "../../text/text";
import { memoryText } from "./parse";
import { TEXT_LIMITS } from "./state";

export interface Message {
  role: "user" | "assistant";
  content: string;
  /** Milliseconds since 1970. */
  at?: number;
  /** Stands for the conversation up to here. Worked out if it is not given. */
  key?: string;
  /** The files that a reply edited. */
  files?: string[];
}

export interface Conversation {
  messages: Message[];
  /** The name of the project that it took place in. */
  project?: string;
  /** The client's title for it. */
  title?: string;
  /** Set when the one message is already a summary, to the summary's mood tags. */
  vibes?: string[];
  /** Set when the user did not ask for this ingest: only what was said from this time on is taken. */
  since?: number;
}

type KeyedMessage = Message & { key: string };

export const MAX_CHARS = 40_000;
const MAX_MESSAGES = 400;
/** What the user wrote says more about their work than the replies do. */
const SHARE = { user: 3, assistant: 1 };
const KEY_CHARS = 10;
const MAX_COUNTED_TURNS = 75_000;

/** A letter and its marks or Korean vowels. Only so many, because normalising a long run takes quadratic time. */
const DECOMPOSED = /.[\p{M}\u1160-\u11ff]{1,30}/gu;

/** The same however its accents and line ends were saved. */
const plain = (text: string) => text.replace(DECOMPOSED, (letter) => letter.normalize()).replace(/\r\n?/g, "\n");

/** Each key depends on all that came before, so a copy, a fork and a resumed session share their first keys. */
export function withKeys(messages: Message[]): KeyedMessage[] {
  const half = (text: string) =>
    hash(text)
      .toString(36)
      .padStart(KEY_CHARS, "0")
      .slice(-KEY_CHARS / 2);
  let key = "";
  return messages.map((message) => {
    const said = `${message.role} ${message.at ?? ""} ${plain(message.content).replace(/\s+/g, " ").trim()}`;
    key = message.key ?? half(`${key}:${said}`) + half(`${said}:${key}`);
    return { ...message, key };
  });
}

/** The index of the first message that has not been counted. */
export function firstUncounted(messages: KeyedMessage[], counted: string): number {
  // A search of the string for each message would take too long with a long session and a long record.
  const known = messages.length > 20 && new Set(counted.split(" "));
  return messages.findLastIndex(({ key }) => (known ? known.has(key) : counted.includes(`${key} `))) + 1;
}

/** Adds the key that ends each turn. */
export function markCounted(counted: string, messages: KeyedMessage[]): string {
  const ends = messages.filter((_, i) => messages[i + 1]?.role !== "assistant");
  return (counted + ends.map(({ key }) => `${key} `).join("")).slice(-MAX_COUNTED_TURNS * (KEY_CHARS + 1));
}

/** The same messages, redacted, and shortened to MAX_CHARS in all. The longest lose their middles. */
export function excerpt<T extends Message>(messages: T[]): T[] {
  const isRead = (i: number) => i === 0 || i >= messages.length - MAX_MESSAGES;
  const safe = messages.map((message, i) => ({
    ...message,
    content: isRead(i) ? redact(printable(plain(withoutPrivate(message.content)))).trim() : "",
  }));
  const size = (cap: number) => sum(safe.map(({ role, content }) => Math.min(content.length, cap * SHARE[role])));
  let cap = MAX_CHARS;
  while (size(cap) > MAX_CHARS) cap = Math.floor(cap * 0.9);
  return safe.map((message) => ({ ...message, content: shorten(message.content, cap * SHARE[message.role]) }));
}

/** The conversation as it may be embedded or sent, given the `excerpt` of its messages. */
export function safely(
  { project, title, vibes, since, messages: whole }: Conversation,
  messages: Message[],
): Conversation {
  // A model wrote the title from all that it was told, and it may tell what we must not read.
  const isOpen = ({ content, at = 0 }: Message) => at >= (since ?? 0) && withoutPrivate(content) === content;
  return {
    messages,
    project: project && memoryText(project, TEXT_LIMITS.label),
    title: title && whole.every(isOpen) ? memoryText(title, TEXT_LIMITS.pattern) : undefined,
    vibes: vibes?.slice(0, 4).map((vibe) => memoryText(vibe, 20)),
    since,
  };
}

/** A very long conversation, cut down to what will be read of it, and still known by the keys of the whole. */
export function compact(conversation: Conversation): Conversation {
  const { messages } = conversation;
  const isLong = sum(messages.map(({ content }) => content.length)) > 2 * MAX_CHARS;
  return isLong ? safely(conversation, excerpt(withKeys(messages))) : conversation;
}

function shorten(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const tail = Math.floor(limit / 4);
  const ends = `${text.slice(0, limit - tail - 3)}\n…\n${text.slice(-tail)}`;
  // The cuts may have split a surrogate pair, and the API refuses half of one.
  return ends.replace(/\p{Surrogate}/gu, "");
}
