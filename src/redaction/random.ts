// Tokens that look random, whoever issued them. Names are made of words, and words of a few pairs of letters.
import { PLACEHOLDER } from "./values";

const MIN_LENGTH = 16;
// A token may follow an escape such as \n, %3D or a terminal colour, which is no part of it.
const CANDIDATE = /(?<!\\|%\w?)(?!(?<=\[[\d;]{0,12})[\d;]{0,12}m)[\w+/-]{16}[\w+/-]*={0,2}/g;
const PART = /[^_+/-]+/g;

/** Each letter, then the letters that commonly follow it in English and in code. */
const FOLLOWERS =
  "abcdfgiklmnprstuvwxy baeijlorsuy cacehiklorstuy dadeilorsu eabcdefgilmnopqrstuvwxy faefilortuy gaeghilnorsu " +
  "haeiortu iabcdefglmnoprstvxz jeos keis labdeilostuy mabeilmopsu nacdefgiklnopstuvy oabcdfgiklmnoprstuvwx " +
  "paehiloprstuy qu racdefgiklmnorstuvy sacefhiklmopqstuy tacdefhiloprstuwy uabcdefgilmnprst vaeio waehinors " +
  "xaceipt yeilnops zae";
const LETTER_A = 97;
const COMMON = FOLLOWERS.split(" ").map((letters) => letters.slice(1));

/** How much each pair of neighbours speaks for chance, roughly as a log of odds. */
const WEIGHT = { commonPair: -1, rarePair: 2, newWord: 1.5, capitals: 0.5, letterAndDigit: 1.5, separator: -1 };
const RANDOM = 12;

const isDigit = (char: string) => char <= "9";
const isCapital = (char: string) => char >= "A" && char <= "Z";

function weightOf(first: string, second: string): number {
  if (isDigit(first) || isDigit(second)) return isDigit(first) && isDigit(second) ? 0 : WEIGHT.letterAndDigit;
  if (isCapital(second) && !isCapital(first)) return WEIGHT.newWord;
  if (first === second) return 0;
  const isCommon = COMMON[first.toLowerCase().charCodeAt(0) - LETTER_A]?.includes(second.toLowerCase());
  return (isCommon ? WEIGHT.commonPair : WEIGHT.rarePair) + (isCapital(second) ? WEIGHT.capitals : 0);
}

/** The weight of the most random stretch, so that a word in a token does not excuse the rest. */
function randomness(text: string): number {
  let best = 0;
  let sum = 0;
  let previous = "";
  for (const char of text) {
    const isSeparator = char < "0" || char === "_" || char === "=";
    if (isSeparator) sum += WEIGHT.separator;
    else if (previous) sum += weightOf(previous, char);
    previous = isSeparator ? "" : char;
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

function isRandom(token: string, text: string, at: number): boolean {
  if (token.length < MIN_LENGTH) return false;
  // Too few of a hexadecimal number's pairs are letters for them to tell.
  if (!HEX.test(token) || !/\d/.test(token) || !/\D/.test(token)) return randomness(token) >= RANDOM;
  const lead = text.slice(Math.max(0, at - 60), at);
  const isHash =
    (token.length === 40 || token.length === 64) && NAMES_A_HASH.test(lead.slice(lead.lastIndexOf("\n") + 1));
  return !isHash;
}

/** Masks each random run of parts, which leaves the folders of a path and the words before a key. */
function maskParts(candidate: string, at: number, text: string): string {
  if (randomness(candidate) < RANDOM && !/[a-f\d]{20}/i.test(candidate)) return candidate;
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
  for (const { 0: part, index } of candidate.matchAll(PART)) {
    const isLongHex = part.length >= 20 && HEX.test(part);
    const isWord = isPlain(part);
    if (isWord || isLongHex || (isPath && candidate[index - 1] === "/")) endRun();
    if (!isWord) run = { start: run?.start ?? index, end: index + part.length };
    if (isLongHex) endRun();
  }
  endRun();
  return safe + candidate.slice(copied);
}

export const redactRandom = (text: string): string => text.replace(CANDIDATE, maskParts);
