// The numbers in states. Vectors hardly tell "3 failing" from "30 failing", so these are read from the text.

/** Numbers that change whether or not the work does. */
const CLOCK = /\b(?:attempt|try|retry) #?\d+|\b\d\d?:\d\d:\d\d|(?<=^|[[(]|\b(?:at|since|until) )\d\d?:\d\d/g;
/** Without its sign. Not the digits of a name, such as p95, utf-8, #412 or 1.2.3. */
const NUMBER = /(?<![\p{L}\d#._]|[\p{L}\d]-)\d+(?:\.\d+)?(?!\.?\d)/gu;
/** "One" is left out, as it is seldom a figure. */
const NUMERALS = "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen".split(" ");
/** Figures that differ by less than this share are at one level. */
const LEVEL = 0.035;
/** A state with more is a table, and any series could be found in it. */
const MAX_NUMBERS = 6;

/** In lower case, with no clock times or attempt counters, and each quantity as one number. */
export const normalise = (text: string): string =>
  text
    .toLowerCase()
    .replace(/\b[a-z]{3,8}\b/g, (word) => (NUMERALS.includes(word) ? String(NUMERALS.indexOf(word) + 2) : word))
    .replace(CLOCK, "")
    .replace(/(?<=\d),(?=\d{3})/g, "")
    .replace(
      /\b(\d{1,3})(?:m ?(?=\d\d?s\b)|:(?=\d\d\b))(\d\d?)s?/g,
      (_, minutes, seconds) => `${60 * Number(minutes) + Number(seconds)}s`,
    );

export const numbersOf = (text: string): number[] =>
  (normalise(text).match(NUMBER) ?? []).slice(0, MAX_NUMBERS).map(Number);

/** Whether one of the last three texts has a number below all that stood in its place before. */
export function setsNewLow(texts: readonly string[]): boolean {
  const numbers = texts.map(numbersOf);
  const isLow = (value: number, place: number, at: number) => {
    const before = numbers.slice(0, at).flatMap((earlier) => earlier[place] ?? []);
    return before.length > 0 && value < Math.min(...before);
  };
  return numbers.some((own, at) => at >= texts.length - 3 && own.some((value, place) => isLow(value, place, at)));
}

/** A figure, and the index of the text that gives it. */
export interface Figure {
  at: number;
  value: number;
}

const figuresOf = (texts: readonly string[]): Figure[][] =>
  texts.map((text, at) => numbersOf(text).map((value) => ({ at, value })));

export const moves = (series: Figure[]): boolean => new Set(series.map(({ value }) => value)).size > 1;

/** The longest series, one figure to a text, that stays at one level until one of the last two texts. */
export function levelSeries(texts: readonly string[]): Figure[] {
  const figures = figuresOf(texts);
  const around = ({ value: level }: Figure) =>
    figures.flatMap((own) => own.findLast(({ value }) => Math.abs(value - level) < LEVEL * level) ?? []);
  // An error code or a total never moves at all, so a series that does is the better guess at the score.
  const candidates = figures.slice(-2).flat().map(around);
  return longest(candidates.some(moves) ? candidates.filter(moves) : candidates);
}

/** Whether the figures go one way in equal steps, as a counter does. */
export function isCounter(series: Figure[]): boolean {
  const steps = series.slice(1).map(({ value }, i) => value - (series[i]?.value ?? value));
  return steps.every((step) => step !== 0 && Math.abs(step - (steps[0] ?? 0)) < 1e-9);
}

/** Whether three or more texts give a figure that moves, but stays at one level. */
export function isHovering(texts: readonly string[]): boolean {
  const series = levelSeries(texts);
  return series.length >= 3 && moves(series) && !isCounter(series);
}

/** The length of the longest series, one number from each list, in which each leads to the next. */
export function trendLength(lists: number[][], leadsTo: (before: number, after: number) => boolean): number {
  const ends: { value: number; length: number }[] = [];
  const longestOf = (some: typeof ends) => Math.max(0, ...some.map(({ length }) => length));
  for (const own of lists)
    ends.push(
      ...own.map((value) => ({ value, length: 1 + longestOf(ends.filter((end) => leadsTo(end.value, value))) })),
    );
  return longestOf(ends);
}

const longest = (series: Figure[][]): Figure[] =>
  series.reduce((best, next) => (next.length > best.length ? next : best), []);
