// Passwords that someone typed in a sentence: "the password is swordfish", "use hunter2 as the PIN".
import { matches } from "../text/text";
import { isFunctionWord, isRemark, isStandIn, isTechnical, looksLikePassword, PLACEHOLDER } from "./values";

/** Nouns for something that a person chooses, which may be any word or number. */
const CHOSEN =
  "pass ?(?:word|phrase|code)s?|passwd|pwd?|psw|p/w|(?:root|admin|db|wifi|sudo|the|my) pass(?= is)|pin(?: code| number)?|otp|cvv|" +
  "(?:2fa|mfa|access|security|unlock|verification|recovery|backup|door|alarm|one-time) code|" +
  "passwort|kennwort|wachtwoord|contraseña|senha|mot de passe|hasło|lösenord|пароль";
/** Words that have other uses, or that come near a password without naming it. */
const NEARBY =
  "pass|secret|token|(?:key|code|combination)(?= is \\w{0,40}\\d)|(?:api|access|wifi|wi-fi|licen[cs]e|secret) key|credentials|creds|login|" +
  "(?:(?:log|sign)(?:ged|ed)?[ -]?(?:in|on)(?:to)?|authenticate|unlock)";
const NOUN = new RegExp(
  `(?<![\\w./$-])(?:(${CHOSEN})|${NEARBY})(?=(?:['’]s)?[*)]{0,2}[:,?.!]?(?:\\s|$))|(密码|密碼|パスワード|비밀번호)`,
  "gi",
);
/** Part of every noun. It compiles much faster than they do. */
const HINT =
  /pass|p[s/]?w|pin|otp|cvv|code|secret|token|key|combi|cred|log|sign|authent|unlock|woo?r[dt]|senha|[ñłöп密パ비]/i;
/** A quotation, or a word without the brackets, stars and punctuation around it. */
const WORD = /(?:\\?["“‘'`])([^"“”’'`\n\\]{1,100})\\?["”’'`](?!\w)|[(*]{0,2}([^\s"`\\]*[^\s"'`\\.,;:?)*])/dg;
const LINK =
  /^(?:is|was|are|be|to|now|becomes|equals|as|just|probably|actually|still|simply|currently|remains|['’]s|[=:–—→-]|[-=]>|ist|lautet|est|es|é|è)$/i;
/** How far from its noun a password may stand. */
const REACH = { chars: 240, words: 10 };

interface Word {
  text: string;
  start: number;
  quoted: boolean;
  /** The spaces and punctuation before it. */
  gap: string;
}

/** The words from `from` to the end of the sentence, and past it where the next one goes on with "it" or "use". */
function wordsAfter(text: string, from: number): Word[] {
  const words: Word[] = [];
  const rest = text.slice(from, from + REACH.chars);
  let end = 0;
  for (const match of rest.matchAll(WORD)) {
    const [start = 0] = match.indices?.[1] ?? match.indices?.[2] ?? [];
    const gap = rest.slice(end, match.index);
    const goesOn =
      /^(?:is|was)$/.test(words.at(-1)?.text ?? "") || (gap.startsWith(":") && looksLikePassword(match[0]));
    if (words.length === REACH.words || /[;\\]/.test(gap) || (gap.includes("\n") && !goesOn)) break;
    if (gap.includes(".") && !/^(?:it|it['’]s|use|try)$/i.test(match[0])) break;
    words.push({ text: match[1] ?? match[2] ?? "", start: from + start, quoted: match[1] !== undefined, gap });
    end = match.index + match[0].length;
  }
  return words;
}

const isLink = (word: Word | undefined) =>
  word !== undefined && !word.quoted && LINK.test(word.text.replace(/^it/i, ""));
const isNumber = (text: string) => /^\d[\d -]{2,18}\d$/.test(text);
const isWord = (text: string) => /^[a-zA-Z\u00c0-\u1fff][a-zA-Z\u00c0-\u1fff!-]*$/.test(text);

/** The words from `index` to the end of their clause. */
function clause(words: Word[], index: number): Word[] {
  const rest = words.slice(index);
  const end = rest.findIndex(({ text, gap }, i) => isFunctionWord(text) || !isWord(text) || (i > 0 && gap !== " "));
  return end < 0 ? rest : rest.slice(0, end);
}

/** The number at `index`, which may be typed in groups, unless it is a length. */
function digits(words: Word[], index: number): Word[] {
  const rest = words.slice(index);
  const end = rest.findIndex(({ text }) => !/^\d[\d-]*$/.test(text));
  const groups = end < 0 ? rest : rest.slice(0, end);
  const isLength = /^(?:char|byte|bit|digit|time|second|day)/.test(rest[groups.length]?.text ?? "");
  return groups.map(({ text }) => text).join("").length >= 3 && !isLength ? groups : [];
}

/** What follows "the password is", unless that is a remark about the password. */
function statedValue(words: Word[], index: number, mayBeWords: boolean, mayBeQuoted: boolean): Word[] {
  const first = words[index];
  if (!first || isStandIn(first.text)) return [];
  if (/^\d[\d-]*$/.test(first.text)) return digits(words, index);
  if (first.quoted) return mayBeQuoted && !/^[A-Z]+(?:_[A-Z]+)+$|^[~.]*\/|^\.\w+$/.test(first.text) ? [first] : [];
  if (!mayBeWords) return [];
  if (!isWord(first.text)) return isTechnical(first.text) || /^[A-Z_]+$/.test(first.text) ? [] : [first];
  const phrase = clause(words, index);
  const remarks = phrase.filter(({ text }) => isRemark(text)).length;
  // Four words with nothing to join them are a passphrase, even if one of them could be a remark.
  return isRemark(first.text) && (phrase.length < 4 || remarks > 1) ? [] : phrase;
}

/** After "to" or "as", plain words are prose unless the clause ends with the first: "a password to decrypt the file". */
function isProse(words: Word[], index: number, length: number): boolean {
  const [word, next] = [words[index], words[index + length]];
  if (!/^(?:to|as)$/.test(words[index - 1]?.text ?? "") || !word || word.quoted || !isWord(word.text)) return false;
  return length > 1 || (next?.gap === " " && !/^(?:and|then|for|on|please|so)$/.test(next.text));
}

/** The secrets among the words after a noun. There may be several: "change the password from this to that". */
function secretsAfter(noun: string, isChosen: boolean, words: Word[], before: string): Word[][] {
  // "Pin" and "pwd" are also a verb and a command, and passwords in the plural are a topic.
  const isCertain = isChosen && !/^(?:pin|pwd|otp|OTP|.*(?:word|phrase|code)s|.* code)$/.test(noun);
  const isNumeric = /^(?:pin|otp|cvv)|code$/i.test(noun);
  const isSigningIn = /^(?:log|sign|cred|auth|unlock)/i.test(noun);
  // The noun may say what it is for before its verb: "the password for the staging box is".
  const isQualified = /^(?:for|of|on|to|at|in|from|i|we|you|für|de|del|du|do|da|para|pour|от|для)$/i.test(
    words[0]?.text ?? "",
  );
  // "Log in with password swordfish" needs no verb, where "a form with password reset" names no secret.
  const isHandedOver =
    isCertain &&
    /\b(?:(?:user(?:name)?|as|connect) \S+,? (?:and |with )?|(?:in|on|ssh \S+) (?:with|using) |use the )(?:the )?$/i.test(
      before,
    ) &&
    clause(words, 0).length === 1 &&
    !/^(?:field|input|form|hash|manager|prompt|auth|policy|file|box|flag|option|helper|store|change|part)s?$/.test(
      words[0]?.text ?? "",
    );
  const secrets: Word[][] = [];
  let isStated = false;
  for (const [i, word] of words.entries()) {
    const previous = words[i - 1]?.text.toLowerCase() ?? "";
    isStated ||= secrets.length > 0 || word.text.includes(PLACEHOLDER);
    if (word.text.includes(PLACEHOLDER)) continue;
    const isOwnVerb = isQualified || words.slice(0, i).every((each) => isLink(each) || isRemark(each.text));
    const followsVerb = isOwnVerb && (isLink(words[i - 1]) || word.gap.includes(":")) && !isLink(word);
    const isOffered = /^(?:with|using|use|try|enter|type|\/)$/.test(previous);
    const mayBeWord = isCertain && i > 0 && !isStated;
    const isValue = isChosen && (followsVerb || i === 0 || (isOffered && (word.quoted || isNumeric)));
    const value: Word[] = isValue
      ? statedValue(words, i, followsVerb ? mayBeWord : i === 0 && isHandedOver, isCertain)
      : [];
    const isNear =
      isCertain ||
      followsVerb ||
      (i === 0 && noun !== "pin") ||
      (isSigningIn && (isOffered || previous === "and" || word.gap === ", "));
    if (value.length > 0 && !isProse(words, i, value.length)) secrets.push(value);
    else if (isNear && looksLikePassword(word.text)) secrets.push([word]);
    else if (isCertain && isNumeric && isNumber(word.text)) secrets.push([word]);
  }
  return secrets;
}

/** The secret in "hunter2 is my password" or "use 'swordfish' as the sudo password". */
const BEFORE =
  /(?:(["'`])([^"'`\n]{1,100})\1|(?<!\S)([^\s"'`]+)) \(?(is|was|as|for|that's|(?:when|if) (?:asked|prompted|it asks) for) (?:(?:the|my|our|your|a|its) )?(?:[\w'-]+ ){0,2}$/d;

function secretBefore(text: string, at: number): Word[] {
  const from = Math.max(0, at - REACH.chars / 2);
  const lead = text.slice(from, at);
  const match = BEFORE.exec(lead);
  if (!match) return [];
  const [, , quoted, bare = "", link] = match;
  const value = quoted ?? bare;
  const [start = 0] = match.indices?.[2] ?? match.indices?.[3] ?? [];
  const isOffered = /\b(?:use|try|enter|type|with) $/i.test(lead.slice(0, match.index)) && link !== "is";
  const isClaimed = /^ is (?:my|our) /.test(lead.slice(start + value.length + Number(Boolean(quoted))));
  const isSecret =
    looksLikePassword(value) ||
    isNumber(value) ||
    ((isOffered || isClaimed) && !isRemark(value) && !isStandIn(value) && (Boolean(quoted) || isWord(value)));
  return isSecret ? [{ text: value, start: from + start, quoted: false, gap: "" }] : [];
}

/** In scripts without spaces, the password is the first run of Latin letters or digits after the noun. */
function secretInScript(text: string, from: number): Word[] {
  const [, lead = "", value = ""] = /^([^!-9;-~。\n]{0,8})([!-~]{4,})/.exec(text.slice(from, from + REACH.chars)) ?? [];
  const isSecret = looksLikePassword(value) || isNumber(value) || (/[是为為は:：는]/.test(lead) && isWord(value));
  return isSecret ? [{ text: value, start: from + lead.length, quoted: false, gap: "" }] : [];
}

export function redactSentences(text: string): string {
  if (!HINT.test(text)) return text;
  let safe = "";
  let copied = 0;
  for (const { 0: noun, 1: chosen, 2: inScript, index } of matches(text, NOUN)) {
    // A test's result.
    if (noun === "PASS") continue;
    const end = index + noun.length;
    const after = inScript
      ? [secretInScript(text, end)]
      : secretsAfter(noun, Boolean(chosen), wordsAfter(text, end), text.slice(Math.max(0, index - 60), index));
    for (const secret of [
      chosen && !/^ (?:hash|field|reset|check|valid)/.test(text.slice(end, end + 6)) ? secretBefore(text, index) : [],
      ...after,
    ]) {
      const [first, last] = [secret[0], secret.at(-1)];
      if (!first || !last || first.start < copied) continue;
      safe += text.slice(copied, first.start) + PLACEHOLDER;
      copied = last.start + last.text.length;
    }
  }
  return safe + text.slice(copied);
}
