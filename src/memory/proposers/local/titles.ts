// A conversation's title: the client's own, or a headline made from the request that says what it was for.

import { isFunctionWord } from "../../rules/common-words";
import type { Conversation } from "../../rules/conversation";
import type { Title } from "../../stores/store";
import { phrasesOf, proseOf } from "./terms";

const MAX_WORDS = 9;
const MAX_CHARS = 60;
const PROMPTS_TRIED = 3;
const CLAUSES_TRIED = 3;
const OPENING_CHARS = 600;

const COURTESY =
  /^(?:(?:hey|hi|ok(?:ay)?|so|now|also|and|but|then|yes|yeah|please|(?:can|could|would|will) (?:you|we)|let['’]?s|help me|(?:i|we)(?:['’]d| would)? (?:want|need|like|should)(?: you)?(?: to)?|(?:take|have) a look at|look at|plan:|why (?:is|are|does|do)|how (?:do|can|should) (?:i|we)|should we)[\s,!]+)+/i;
const ARTICLE = /^(?:an?|the|this|these|my|our|some|please)$/i;
/** A request with one of these leans on what was said before it, or is talk. */
const PRONOUN = /\b(?:it|them|ones|i|we|you)\b/i;
/** A clause that begins with one of these makes no sense once its end is cut off. */
const SUBORDINATE = /^(?:that|which|what|who|where|when|if|whether|because|so)$/i;
const CLAUSE_END = /[.?!,;:](?:\s|$)|[\n。、？！(]| - /;
/** Letters, as prose has them. A number, an address or a name from code ends a headline. */
const PLAIN_WORD = /^(?:[\p{L}\p{M}ー]+(?:['’-][\p{L}\p{M}]+)*|[CF]#|C\+\+)$/u;

/** Undefined if nothing near the start says in plain words what the conversation is about. */
export function titleOf({ title = "", messages }: Conversation): Title | undefined {
  const prompts = messages.filter(({ role }) => role === "user").slice(0, PROMPTS_TRIED);
  const openings = prompts.map(({ content }) => proseOf(content.slice(0, OPENING_CHARS)));
  const heading = /^# (.+)/m.exec(openings[0] ?? "")?.[1] ?? "";
  const written = [title, heading].map(headline).find(saysEnough);
  if (written) return { text: written, written: true };
  const clauses = openings.flatMap((opening) => opening.split(CLAUSE_END).slice(0, CLAUSES_TRIED));
  const standsAlone = (clause: string) => !isFunctionWord(firstWord(clause)) && !PRONOUN.test(clause);
  const text = clauses.map(headline).find((clause) => saysEnough(clause) && standsAlone(clause));
  return text ? { text, written: false } : undefined;
}

const firstWord = (text: string) => text.toLowerCase().split(/[ '’]/)[0] ?? "";

function saysEnough(title: string): boolean {
  const subjects = phrasesOf(title).flat().length;
  return subjects > 1 || (subjects === 1 && title.split(" ").length > 3);
}

function headline(clause: string): string {
  const text = clause
    .replace(/[`"“”*#]/g, "")
    .trim()
    .replace(COURTESY, "")
    .replace(/: /g, " ");
  const words = text.split(/\s+/).filter((word) => !ARTICLE.test(word));
  return capitalised(wordsWhile(words, (word) => PLAIN_WORD.test(word)));
}

export const capitalised = (text: string): string =>
  text.replace(/^\p{Ll}(?!\p{Lu})/u, (letter) => letter.toUpperCase());

/** The title up to its first word that may not be shown; empty if too little is left. */
export function titleWhile(title: string, mayShow: (word: string) => boolean): string {
  const shorter = wordsWhile(title.split(" "), mayShow);
  return saysEnough(shorter) ? shorter : "";
}

function wordsWhile(words: string[], holds: (word: string) => boolean): string {
  const fits = (i: number) => i < MAX_WORDS && words.slice(0, i + 1).join(" ").length <= MAX_CHARS;
  let end = words.findIndex((word, i) => !holds(word) || !fits(i));
  const isJoint = (i: number) => isFunctionWord(firstWord(words[i] ?? ""));
  // What was cut goes back to a joint, so that the title does not stop in mid-phrase.
  if (end < 0) end = words.length;
  else {
    const clause = words.slice(0, end).findIndex((word) => SUBORDINATE.test(word));
    if (clause >= 0) end = clause;
    while (end > 0 && !isJoint(end)) end--;
  }
  while (end > 0 && isJoint(end - 1)) end--;
  return words.slice(0, end).join(" ");
}
