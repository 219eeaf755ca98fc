// Tokens that look random, whoever issued them. Names are made of words, and words of a few pairs of letters.
import { matches } from "../text/text";
import { PLACEHOLDER } from "./values";

const MIN_LENGTH = 16;
const CANDIDATE = /[\w+/-]{16}[\w+/-]*={0,2}/g;
/** The rest of an escape such as \n, %3D or a terminal colour, by its first character. It is no part of a token. */
const ESCAPES: Record<string, RegExp> = { "\\": /^[nrt]/, "%": /^\w\w/, "[": /^\d{1,3}m/, ";": /^\d{1,3}m/ };
const PART = /[^_+/-]+/g;

/** Each letter, then the letters that commonly follow it in English and in code. */
const FOLLOWERS =
  "abcdfgiklmnprstuvwxy baeijlorsuy cacehiklorstuy dadeilorsu eabcdefgilmnopqrstuvwxy faefilortuy gaeghilnorsu " +
  "haeiortu iabcdefglmnoprstvxz jeos keis labdeilostuy mabeilmopsu nacdefgiklnopstuvy oabcdfgiklmnoprstuvwx " +
  "paehiloprstuy qu racdefgiklmnorstuvy sacefhiklmopqstuy tacdefhiloprstuwy uabcdefgilmnprst vaeio waehinors " +
  "xaceipt yeilnops zae";

/** How much each pair of neighbours speaks for chance, roughly as a log of odds. */
const WEIGHT = { commonPair: -1, rarePair: 2, newWord: 1.5, capitals: 0.5, letterAndDigit: 1.5, separator: -1 };
/** The weight at which a token is random. A short one has fewer pairs to gain it from. */
const threshold = (length: number) => Math.min(12, length * 0.55);

// This runs on every long name and path, so it reads character codes.
const isDigit = (code: number) => code >= 48 && code <= 57;
const isCapital = (code: number) => code >= 65 && code <= 90;
const isSmall = (code: number) => code >= 97 && code <= 122;
const placeInAlphabet = (code: number) => (code & 31) - 1;

const ALPHABET = 26;
const IS_COMMON = new Uint8Array(ALPHABET * ALPHABET);
const pairOf = (first: number, second: number) => placeInAlphabet(first) * ALPHABET + placeInAlphabet(second);
for (const letters of FOLLOWERS.split(" "))
  for (let i = 1; i < letters.length; i++) IS_COMMON[pairOf(letters.charCodeAt(0), letters.charCodeAt(i))] = 1;

function weightOf(first: number, second: number): number {
  if (isDigit(first) || isDigit(second)) return isDigit(first) && isDigit(second) ? 0 : WEIGHT.letterAndDigit;
  if (isCapital(second) && !isCapital(first)) return WEIGHT.newWord;
  if (first === second) return 0;
  const weight = IS_COMMON[pairOf(first, second)] ? WEIGHT.commonPair : WEIGHT.rarePair;
  return isCapital(second) ? weight + WEIGHT.capitals : weight;
}

/** The weight of the most random stretch, so that a word in a token does not excuse the rest. */
function randomness(text: string): number {
  let best = 0;
  let sum = 0;
  let previous = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    const isSeparator = !isSmall(code) && !isCapital(code) && !isDigit(code);
    if (isSeparator) sum += WEIGHT.separator;
    else if (previous) sum += weightOf(previous, code);
    previous = isSeparator ? 0 : code;
    sum = Math.max(0, sum);
    best = Math.max(best, sum);
  }
  return best;
}

/** A short hash such as git prints, the ends of a UUID, or an address in memory. */
const SHORT_HASH = /^(?:g?[a-f\d]{7,19}|[A-F\d]{8,12}|0x[a-fA-F\d]{1,16})$/;
const WORDS = /^(?:[A-Z]?[a-z]{4,}\d*|[A-Z]?[a-z]{3,}(?:[A-Z][a-z]{2,})+|[A-Z]{5,})$/;
const HEX = /^(?:[a-f\d]+|[A-F\d]+)$/;
/** What comes before a long hexadecimal number that is a hash and not a key. */
const NAMES_A_HASH =
  /\bgit |commit|\bsha\d*|digest|checksum|\b(?:head|base|rev|refs?|revision|blob|tree|object|index|pack|merge)\b/i;
/** Base64 has slashes too, but hardly ever around a word. */
const FOLDER = /(?:^|\/)(?:[a-z]{5,}|tmp|var|usr|src|lib|home|com|api|[uU]sers?)\//;

const isPlain = (part: string) =>
  part.length < 100 &&
  (SHORT_HASH.test(part) || (WORDS.test(part) && randomness(part) <= Math.min(5, part.length / 2)));

/** Short parts in one case are a name such as V4L2_PIX_FMT_UV8, unless they are the even groups of a licence key. */
function isAbbreviated(token: string): boolean {
  if (/[a-z]/.test(token) && /[A-Z]/.test(token)) return false;
  if (/^(?:[^\W_]{4,6}-){3,9}[^\W_]{4,6}$/.test(token) && /[g-z]/i.test(token))
    return new Set(token.split("-").map(({ length }) => length)).size > 1;
  return token.split(/[_+/-]/).every(({ length }) => length < MIN_LENGTH);
}

function isRandom(token: string, text: string, at: number): boolean {
  if (token.length < MIN_LENGTH || isAbbreviated(token)) return false;
  // Too few of a hexadecimal number's pairs are letters for them to tell.
  if (!HEX.test(token) || !/\d/.test(token) || !/\D/.test(token)) return randomness(token) >= threshold(token.length);
  const lead = text.slice(Math.max(0, at - 60), at);
  const isHash =
    (token.length === 40 || token.length === 64) && NAMES_A_HASH.test(lead.slice(lead.lastIndexOf("\n") + 1));
  return !isHash;
}

/** Masks each random run of parts, which leaves the folders of a path and the words before a key. */
function maskParts(candidate: string, at: number, text: string): string {
  if (randomness(candidate) < threshold(MIN_LENGTH) && !/[a-fA-F\d]{20}/.test(candidate)) return candidate;
  const isPath = FOLDER.test(candidate) && !candidate.includes("+");
  let safe = "";
  let copied = 0;
  let run: { start: number; end: number } | undefined;
  function endRun() {
    if (run && isRandom(candidate.slice(run.start, run.end), text, at + run.start)) {
      safe += candidate.slice(copied, run.start) + PLACEHOLDER;
      copied = run.end;
    }
    run = undefined;
  }
  for (const { 0: part, index } of matches(candidate, PART)) {
    const isLongHex = part.length >= 20 && HEX.test(part);
    const isWord = isPlain(part);
    if (isWord || isLongHex || (isPath && candidate[index - 1] === "/")) endRun();
    if (!isWord) run = { start: run?.start ?? index, end: index + part.length };
    if (isLongHex) endRun();
  }
  endRun();
  return safe + candidate.slice(copied);
}

export const redactRandom = (text: string): string =>
  text.replace(CANDIDATE, (candidate, at: number) => {
    const skipped = ESCAPES[text.charAt(at - 1)]?.exec(candidate)?.[0] ?? "";
    return skipped + maskParts(candidate.slice(skipped.length), at + skipped.length, text);
  });
