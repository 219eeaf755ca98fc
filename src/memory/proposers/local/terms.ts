// The words and two-word phrases that a conversation keeps coming back to.

import { isCommon } from "../../rules/common-words";
import type { Message } from "../../rules/conversation";
import { TEXT_LIMITS } from "../../rules/state";

export interface Term {
  text: string;
  score: number;
}

const NOT_PROSE = [
  /```[\s\S]*?(?:```|$)/g,
  // Addresses, paths, flags and slash commands.
  /(?<!\S)(?:\S{0,200}[/\\@=]\S*|--?\w\S*)/g,
  // Lines of code, logs and tables.
  /^(?:[^\n{};|]*[{};|]){2}.*$|^\s{4}\S.*$/gm,
];
// Japanese has no spaces, but its hiragana are mostly grammar, so they part the words.
const TOKEN =
  /\p{sc=Han}+|[\p{sc=Katakana}ー]+|\p{sc=Hiragana}+|[CF]#|C\+\+|[\p{L}\p{M}\p{N}]+(?:['’._-][\p{L}\p{M}\p{N}]+)*|[^\s*`]|\n/gu;
const WORD = /^(?:[\p{sc=Han}]{2}|\p{Lu}{2}|\p{L}[+#]|(?!\p{sc=Hiragana})\p{L}\S{2})/u;
const NAME_IN_CODE = /_|\d{3}|\d\D+\d|\.(?!js$)|^\p{Ll}{2,}\p{Lu}|\p{Ll}\p{Lu}\p{Ll}+\p{Lu}/u;
const WEIGHT = { user: 1, assistant: 0.3 };
const OPENING_CHARS = 200;

export const proseOf = (text: string): string => NOT_PROSE.reduce((rest, noise) => rest.replace(noise, " , "), text);

/** Naming a basin compares every cluster's terms, at each ingest. */
const keys = new Map<string, string>();
const MAX_KEYS = 20_000;

/** The same for a term's plural and its other spellings. */
export function termKey(term: string): string {
  const known = keys.get(term);
  if (known !== undefined) return known;
  const key = term
    .toLowerCase()
    .replaceAll("-", " ")
    .replace(/ies\b/g, "y")
    .replace(/(?<=\w{2}[^su\W])s\b/g, "");
  if (keys.size >= MAX_KEYS) keys.clear();
  keys.set(term, key);
  return key;
}

export const wordsOf = (term: string): string[] => termKey(term).split(" ");

function subjectWord(token: string | undefined): string | undefined {
  const word = token?.replace(/['’]s$/, "");
  if (!word || !WORD.test(word) || NAME_IN_CODE.test(word) || /['’]/.test(word)) return undefined;
  return word.length > TEXT_LIMITS.keyword / 2 || word.toLowerCase().split("-").every(isCommon) ? undefined : word;
}

/** The runs of neighbouring words that say what a short text is about. */
export function phrasesOf(text: string): string[][] {
  const runs: string[][] = [[]];
  for (const [token] of text.matchAll(TOKEN)) {
    const word = subjectWord(token);
    if (word) runs.at(-1)?.push(word);
    else runs.push([]);
  }
  return runs.filter((run) => run.length > 0);
}

/** The highest score first. */
export function termsOf(messages: Message[]): Term[] {
  const found = new Map<string, Term & { spellings: string[] }>();
  let opening = true;
  for (const { role, content } of messages) {
    const tokens = [...proseOf(content).matchAll(TOKEN)];
    const words = tokens.map(([token]) => subjectWord(token));
    const times = new Map<string, number>();
    for (const [i, word] of words.entries()) {
      if (!word) continue;
      // The start of the first request says what the session is for.
      const weight = WEIGHT[role] * (opening && (tokens[i]?.index ?? 0) < OPENING_CHARS ? 2 : 1);
      for (const text of words[i + 1] && words[i + 1] !== word ? [word, `${word} ${words[i + 1]}`] : [word]) {
        const key = termKey(text);
        const term = found.get(key) ?? { text, score: 0, spellings: [] };
        times.set(key, (times.get(key) ?? 0) + 1);
        // Repeats within a message add less and less, so that one pasted log cannot outweigh the rest.
        term.score += weight / (times.get(key) ?? 1);
        term.spellings.push(text);
        found.set(key, term);
      }
    }
    opening &&= !(role === "user" && times.size > 0);
  }
  return [...found.values()]
    .map(({ score, spellings }) => ({ text: usualSpelling(spellings), score }))
    .sort((a, b) => b.score - a.score);
}

/** Capitals are kept only if the term always has them, as a name does. */
const usualSpelling = (spellings: string[]): string =>
  spellings.find((text) => text === text.toLowerCase()) ?? spellings[0] ?? "";
