// Small text helpers, shared by everything that stores or shows other people's words.

// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal escape sequences start with ESC
const ESCAPES = /\u001b(?:\[[0-?]{0,32}[ -/]{0,4}[@-~]|\][^\u0007\u001b\n]{0,2048}(?:\u0007|\u001b\\))/g;
// Controls other than tab and newline, and the invisible characters that reorder or hide text.
const INVISIBLE =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: removing them is the point
  /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff]|\udb40[\udc00-\udc7f]/g;

/** Text that cannot move a terminal's cursor or hide part of itself. */
export const printable = (text: string): string => text.replace(ESCAPES, "").replace(INVISIBLE, "");

/** At most `limit` characters, never ending in half a surrogate pair. */
export const clip = (text: string, limit: number): string =>
  text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…`;

/** The same, keeping both ends: an error often closes with what was expected. */
export function clipMiddle(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const end = text.slice(-Math.floor(limit / 3)).replace(/^[\udc00-\udfff]/, "");
  return clip(text, limit - end.length) + end;
}

export const oneLine = (text: string, limit: number): string =>
  clip(printable(text).replace(/\s+/g, " ").trim(), limit);

/** One line that cannot open or close a tag in a prompt. */
export const inert = (text: string, limit: number): string =>
  oneLine(text, limit).replace(/<(?=\s*[/!?|]|\p{L})([^<>]*)(>?)/gu, (_, tag, end) => `‹${tag}${end && "›"}`);

/** Someone else's words, for a prompt: one short line that cannot leave its quotation marks. */
export const quote = (text: string, limit = 120): string => `"${inert(text, limit).replace(/["“”]/g, "'")}"`;

/** A command or path, for a prompt: one short line that cannot leave its backticks. */
export const code = (text: string, limit = 80): string => `\`${inert(text, limit).replaceAll("`", "'")}\``;

export const count = (n: number, noun: string, plural = `${noun}s`): string => `${n} ${n === 1 ? noun : plural}`;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** As `matchAll`, which copies its pattern on every call. The pattern is global, and matches no empty text. */
export function matches(text: string, pattern: RegExp): RegExpExecArray[] {
  const found: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) found.push(match);
  return found;
}

/** 32-bit FNV-1a. Loading node:crypto would cost a hook more than all of its hashing does. */
export function hash(text: string): number {
  let value = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) value = Math.imul(value ^ text.charCodeAt(i), 0x01000193);
  return value >>> 0;
}

/** The beginnings of the words in a text or a name, so that `retryLimit` meets `RETRIES`. */
export const stems = (text: string): string[] =>
  (text.match(/[A-Z]?[a-z]{3,}|[A-Z]{3,}/g) ?? []).map((word) => word.toLowerCase().slice(0, 4));
