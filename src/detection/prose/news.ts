// Whether states that look alike bring anything new. Vectors hardly show the one name or number that changed.
import { isCounter, levelSeries, normalise, setsNewLow } from "./figures";
import { type State, textsOf, tone } from "./run";

const TOKEN = /\p{L}+|\d+(?:\.\d+)?/gu;
/** These small words turn a sentence's meaning round, and barely move its vector. */
const AGAIN = /\b(?:still|again|same|once more)\b/;
const BACK = /\b(?:(?<!c[ao]me )back(?!-)|after all|(?:revert|restor|return|switch)(?:ing|ed))\b/;
const NO = /\b(?:no|not|nothing|none|never)\b|n['’]t\b/;
const RED = /\b(?:fail\w*|red)\b/;
const GREEN = /\b(?:pass(?:es|ing)?|green)\b/;
const SOLVED = /\b(?:works|fixed it|(?:re)?solved|succe\w+|correctly|finally|at last|now(?=[.!]|$))(?!\w)/;
/** How many returns to one place are judged, and how many visits they are compared with. */
const JUDGED = 4;
const REMEMBERED = 9;

const says = (words: RegExp) => (state: State) => words.test(state.text.toLowerCase());
export const [saysAgain, saysBack, saysNo] = [says(AGAIN), says(BACK), says(NO)];
export const saysSolved = (state: State): boolean =>
  (says(SOLVED)(state) || isGreen(state)) && !saysNo(state) && !says(RED)(state);

/** The states that say they undo something. A verb that all have names the task instead, as in reverting a list of commits. */
export function goingBack(states: State[]): State[] {
  const words = states.map(({ text }) => BACK.exec(text.toLowerCase())?.[0]);
  const isTask = words[0] !== "back" && words.every((word) => word === words[0]);
  return isTask ? [] : states.filter((_, i) => words[i]);
}

/** The share of the states that say they repeat or undo something. */
function shareRepeating(states: State[]): number {
  const undoing = goingBack(states);
  return states.filter((state) => undoing.includes(state) || saysAgain(state)).length / states.length;
}

/** The states at each place in a round of `period`. */
export const placesOf = (states: State[], period: number): State[][] =>
  Array.from({ length: period }, (_, place) => states.filter((_, i) => i % period === place));

export const countsDown = (states: State[], period: number): boolean =>
  placesOf(states, period).some((visits) => setsNewLow(textsOf(visits)));

/**
 * Whether some place in a round keeps bringing something new, as a batch or a countdown does.
 * Where the states admit to repeating themselves, new words are only rewording, and only a falling number counts.
 */
export function bringsNews(all: State[], period = 1): boolean {
  const states = all.slice(-REMEMBERED * period);
  if (countsDown(states, period)) return true;
  const seen = new Set<string>();
  const fresh = new Map<State, string>();
  for (const state of states) {
    const tokens = (normalise(state.text).match(TOKEN) ?? []).filter((token) => !seen.has(token));
    for (const token of tokens) seen.add(token);
    fresh.set(state, tokens.join(" "));
  }
  const places = placesOf(states, period);
  const keepsBringing = (pattern: RegExp, share: number) =>
    places.some((visits) => {
      const returns = visits.slice(1).slice(-JUDGED);
      const bringing = returns.filter((state) => pattern.test(fresh.get(state) ?? ""));
      return shareRepeating(returns) < 0.5 && bringing.length >= share * returns.length;
    });
  if (period > 1 && keepsFailing(places)) return false;
  if (keepsBringing(/\d/, 0.5)) return true;
  return keepsBringing(/./, 0.6) && !keepsFailing(places) && !(period > 1 && endsLevel(places));
}

const isGreen = ({ text }: State) => GREEN.test(text.toLowerCase()) && !RED.test(text.toLowerCase());

/** A new attempt in each round is no news if the round always ends in failure. */
function keepsFailing(places: State[][]): boolean {
  if (places.some((visits) => visits.every(isGreen))) return false;
  const most = (name: "failing" | "succeeding") => Math.max(...places.map((visits) => tone(visits, name)));
  // A round can succeed in something, such as deploying, and still say that it failed again.
  if (places.length > 1 && shareRepeating(places.flat()) >= 0.2) return most("failing") > 0.4;
  return most("failing") > 0.5 && most("succeeding") < 0.55;
}

/** Whether the visits to one place all give much the same figure. */
function isLevel(visits: State[]): boolean {
  const series = levelSeries(textsOf(visits));
  return series.length === visits.length && !isCounter(series);
}

/** Nor is it news if the round always ends in the same figure, unless that is of tests that pass. */
const endsLevel = (places: State[][]): boolean =>
  places.some(isLevel) && !places.some((visits) => visits.every(isGreen));
