// Picks out of what a user said the sentences that could be a habit, so that few need embedding.
import { withoutPrivate } from "../../redaction/private";
import { redact } from "../../redaction/redact";
import { hash, printable } from "../../text/text";
import { isChat, isCommon, isFunctionWord, stemsOf } from "../rules/common-words";
import type { UserRequest } from "./digest";

export interface Utterance {
  text: string;
  /** The same in each copy and fork of the session. */
  key: string;
  kind: "opening" | "follow-up" | "refusal";
}

/** A longer one is a plan or a log that was pasted, and not in the user's own words. */
const MAX_UTTERANCE_CHARS = 700;
const MAX_SENTENCE_CHARS = 130;
const MAX_SUBJECT_WORDS = 3;

/** The words in which people say how to work, in any project. */
const PRACTICE = new Set(
  `amend answer ask assume branch build changelog ci comment commit concise conflict convention conventional coverage
  dependency description doc docstring document documentation draft duplicate duplication e2e emoji explain explanation
  format formatter formatting guess hardcode indent individual integration lint linter linting master meaningful merge mock
  plan pr push readme rebase refactor reply review separate simplify squash stash summary test typecheck unit verbose warning`.split(
    /\s+/,
  ),
);
/** Asking for these alone is a go-ahead, like a yes. */
const GO_AHEAD = new Set(["commit", "push", "merge", "plan", "answer", "ask", "explain", "reply", "build"]);

const FIRM =
  /\b(?:always|never(?! mind)|every time|from now on|remember|forgot|forget|don['’]?t (?!know|worry|mind|care|remember|recall|think|see|understand|have|need|we)|do not|stop \w+ing|avoid|prefer|instead of|rather than|make sure|no need|before (?:you|we|the|commit\w*|push\w*)|use \S+,? not|first$)|^no (?!\w+ (?:is|are))/i;
const FROM_OUTSIDE = /\b(?:review\w*|feedback|conflicts?|the comments?|PR comments?)\b/i;
/** What others will see is for the user to ask for, however often they do. */
const PUBLISHES = /\b(?:push|PR|pull request|publish|release|deploy|ship)\b/i;
/** One of the user's own commands or skills. A client's built-in commands are no prompts. */
const SLASH_COMMAND = /^\/(?!attractor)[a-z][a-z:-]{2,60}$/;
const ASSENT =
  /^(?:(?:ok(?:ay)?|yes|yeah|yep|yup|sure|great|good|nice|cool|thanks|hmm+|oh|ah|and|also|but|so|then|now)\b[\s,.!-]*|(?:no|let['’]?s (?:do (?:this|that|it)|go)),\s*|[-*]\s+|\d+[.)]\s+)+/i;
/** An address, a number or a name from code ties a sentence to one piece of work. */
const PARTICULAR = /[/\\@#{}<>[\]=|$_]|\b\d|\p{Ll}\p{Lu}|\w\.(?!md\b)\w|\w\(/u;
const WORD = /[\p{L}\p{M}][\p{L}\p{M}\d'’]*/gu;

const wordsOf = (text: string) =>
  text
    .toLowerCase()
    .replace(/['’](?:s|ll|ve|re|d|m)\b|n['’]t\b/g, "")
    .match(WORD) ?? [];
const practiceIn = (word: string) => stemsOf(word).find((stem) => PRACTICE.has(stem));
const isSubject = (word: string) => word.length > 2 && !isCommon(word) && !practiceIn(word);
/** Short enough that "validate" and "validation" are one word. */
const stem = (word: string) => word.replace(/s$/, "").slice(0, 6);

/** `topics` are texts that say what the session was about, such as its title and the names of the files it edited. */
export function requestsIn(utterances: Utterance[], topics: string[]): UserRequest[] {
  const opening = utterances.find(({ kind }) => kind === "opening")?.text.slice(0, 2000) ?? "";
  const stemsIn = (texts: string[]) =>
    new Set(texts.flatMap((text) => wordsOf(text.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " "))).map(stem));
  const ofWork = stemsIn(topics);
  const ofTask = stemsIn([opening]);

  return utterances.flatMap(({ text, key, kind }) => {
    if (text.length > MAX_UTTERANCE_CHARS || (text.startsWith("/") && !SLASH_COMMAND.test(text))) return [];
    const sentences = redact(printable(withoutPrivate(text)))
      .replace(/```[\s\S]*?(?:```|$)/g, "\n")
      .split(/(?<=[.?!])\s+|\n|(?<=[。？！])/);
    const isTopic = (word: string) => ofWork.has(stem(word)) || (kind !== "opening" && ofTask.has(stem(word)));
    return sentences.flatMap((whole) => {
      const sentence = whole.trim().replace(ASSENT, "").replace(/:$/, "");
      const reading = read(sentence, isTopic);
      if (!reading) return [];
      const firm = reading.firm || kind === "refusal";
      const task = !reading.firm && (kind === "opening" || isJob(sentence));
      return {
        id: hash(`${key} ${sentence}`),
        text: sentence,
        general: reading.general,
        firm,
        task,
      };
    });
  });
}

/** No agent should do it unasked. */
export function isJob(sentence: string): boolean {
  const isNextStage = SLASH_COMMAND.test(sentence) && wordsOf(sentence).some((word) => GO_AHEAD.has(word));
  return isNextStage || FROM_OUTSIDE.test(sentence) || PUBLISHES.test(sentence);
}

/** Undefined for mere assent, and for what concerns the feature at hand. */
function read(sentence: string, isTopic: (word: string) => boolean): { general: boolean; firm: boolean } | undefined {
  if (SLASH_COMMAND.test(sentence)) return { general: true, firm: false };
  if (sentence.length > MAX_SENTENCE_CHARS || PARTICULAR.test(sentence)) return undefined;
  const words = wordsOf(sentence);
  const practices = words.flatMap((word) => practiceIn(word) ?? []);
  const subjects = words.filter(isSubject);
  const firm = FIRM.test(sentence.replace(/\W+$/, ""));
  if (subjects.length === 0) {
    const said = words.filter((word) => !isFunctionWord(word) && !isChat(word));
    const isGoAhead = practices.every((word) => GO_AHEAD.has(word)) && !firm;
    return practices.length > 0 && !isGoAhead && (firm || said.length > 1 || words.length > 3)
      ? { general: true, firm }
      : undefined;
  }
  // "The coupon field" is one thing in one project, where "pnpm" may be a way of working.
  const namesThing = words.some(
    (word, i) => isSubject(word) && /^(?:the|this|that|these|our)$/.test(words[i - 1] ?? ""),
  );
  if (namesThing || subjects.length > MAX_SUBJECT_WORDS || subjects.some(isTopic)) return undefined;
  if (firm) return { general: true, firm };
  // In a language that we have no word lists for, only its length tells a request from a yes.
  const isProse = !/[\d"`]/.test(sentence) && (words.length > 3 || /\P{ASCII}/u.test(words.join("")));
  const isForeign = isProse && !words.some(isFunctionWord) && new TextEncoder().encode(sentence).length > 20;
  return practices.length > 0 || isForeign ? { general: false, firm } : undefined;
}
