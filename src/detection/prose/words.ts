// What the vectors miss: they carry a sentence's subject, and hardly its numbers or the one name that changed.

const NUMBER = /\d+(?:\.\d+)?/g;
const TOKEN = /\p{L}+|\d+(?:\.\d+)?/gu;
const MEASURE = /(\d{1,12}(?:\.\d{1,12})?) ?(?:%|(?:[mµn]?s|[kmg]i?b|fps|rps)\b)/g;
/** Numbers that change whether or not the work does. */
const CLOCK = /\b(?:attempt|try|retry) #?\d+|\b\d\d?:\d\d(?::\d\d)?/g;
const ADMISSION = /\b(?:still|again|once more|no change|persists?|after all|another (?:attempt|try))\b/;
/** A word of these that is in every state names the task instead, as in reverting a list of commits. */
const UNDOING = /\b(?:same|back(?!-)|instead|retrying|retried|returning|(?:revert|restor|switch)(?:ing|ed))\b/;
const CHORE =
  /^(?:re-?)?(?:r[ua]n|check|verif|test|lint|format|build|commit|stag|push|find|locat|list|show|search|look|inspect|get|wait)(?:[a-z]?(?:ing|ed)|[ey])?\b/i;
const FLAT = 0.01;
/** How many returns to one place are judged, and how many visits they are compared with. */
const JUDGED = 4;
const REMEMBERED = 9;

const plain = (text: string) =>
  text
    .toLowerCase()
    .replace(CLOCK, "")
    .replace(/(?<=\d),(?=\d{3})/g, "");
const numbersOf = (text: string) => (text.match(NUMBER) ?? []).map(Number);

function setsNewLow(text: string, earlier: string[]): boolean {
  const before = earlier.map(numbersOf);
  return numbersOf(text).some((value, i) => {
    const previous = before.flatMap((numbers) => numbers[i] ?? []);
    return previous.length > 0 && value < Math.min(...previous);
  });
}

function admitsRepeating(text: string, counterparts: string[]): boolean {
  const word = UNDOING.exec(text)?.[0] ?? "";
  return ADMISSION.test(text) || !counterparts.every((other) => other.includes(word));
}

/**
 * Whether some place in a round keeps bringing something new, as a batch or a countdown does.
 * Where the states admit to repeating themselves, new words are only rewording, and only a falling number counts.
 */
export function advances(said: readonly string[], period = 1): boolean {
  const texts = said.slice(-REMEMBERED * period).map(plain);
  const seen = new Set<string>();
  const states = texts.map((text) => {
    const fresh = (text.match(TOKEN) ?? []).filter((token) => !seen.has(token));
    for (const token of fresh) seen.add(token);
    return { text, fresh: fresh.join(" ") };
  });
  return texts.slice(0, period).some((_, place) => {
    const visits = states.filter((_, i) => i % period === place);
    const all = visits.map(({ text }) => text);
    const returns = visits.slice(1).slice(-JUDGED);
    const share = (holds: (state: (typeof states)[number]) => boolean) => returns.filter(holds).length / returns.length;
    if (all.some((text, i) => i >= all.length - 3 && setsNewLow(text, all.slice(0, i)))) return true;
    if (share(({ text }) => admitsRepeating(text, all)) >= 0.5) return false;
    return share(({ fresh }) => /\d/.test(fresh)) >= 0.5 || share(({ fresh }) => fresh !== "") > 0.5;
  });
}

/** Each ends on a measurement, which moves, but by no more than 1%. */
export function levelsOff(texts: readonly string[]): boolean {
  const values = texts.map((text) => Number([...plain(text).matchAll(MEASURE)].at(-1)?.[1]));
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return low < high && high - low <= FLAT * high;
}

/** Looking, checking and committing serve any goal, and healthy work repeats them. */
export const isChore = (text: string): boolean => CHORE.test(text);
