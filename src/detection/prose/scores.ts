// States that report how the work is doing: a PLATEAU if that has levelled off, DIVERGING if it gets worse.
import { sum } from "../../geometry/geometry";
import { type Figure, growingSeries, isCounter, levelSeries, numbersOf } from "./figures";
import { countsDown } from "./news";
import { areChores, type Finding, likeness, RECENT, type State, textsOf, tone, trouble } from "./run";

const giving = (states: State[], series: Figure[]): State[] => series.flatMap(({ at }) => states[at] ?? []);

export function levelledOff(states: State[]): Finding | undefined {
  const recent = states.slice(-RECENT);
  const series = levelSeries(textsOf(recent));
  const shownBy = giving(recent, series);
  if (series.length < 3 || states.length < 5 || isCounter(series) || areChores(shownBy)) return;
  const values = series.map(({ value }) => value);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const creeping = tone(shownBy, "creeping");
  // A number that never moves may be an error code, and three that are close may be so by chance.
  const isScore =
    low < high
      ? series.length > 3 || (creeping > 0.2 && high - low < 0.02 * high)
      : (creeping > 0.3 || wasReached(states, shownBy, low)) && tone(shownBy, "failing") < Math.max(0.2, creeping);
  if (!isScore || tone(recent, "undoing") > 0.28 || creeping + tone(shownBy, "editing") < 0.4) return;
  const level = low < high ? `between ${low} and ${high}` : `at ${low}`;
  return trouble("PLATEAU", shownBy, `${series.length} recent states report much the same figure: it stays ${level}.`);
}

/** Whether these states follow each other, and the one before them gave a figure on its way to the level. */
function wasReached(states: State[], atLevel: State[], level: number): boolean {
  const first = atLevel[0]?.index ?? 0;
  const before = numbersOf(states[first - 1]?.text ?? "");
  const unbroken = atLevel.every(({ index }, i) => index === first + i);
  return unbroken && !before.includes(level) && before.some((value) => value > level / 1.5 && value < level * 1.5);
}

/** Small gains that are told in words. */
export function creeping(states: State[]): Finding | undefined {
  const shownBy = states.slice(-4);
  if (states.length < RECENT || likeness(shownBy) < 0.3) return;
  if (!shownBy.every((state) => tone([state], "creeping") > 0.15) || tone(shownBy, "creeping") < 0.3) return;
  if (tone(shownBy, "editing") < 0.6 || textsOf(shownBy).filter((text) => /\d/.test(text)).length > 2) return;
  return trouble("PLATEAU", shownBy, `The last ${shownBy.length} states tell of small changes that gain little.`);
}

export function worsening(states: State[]): Finding | undefined {
  const recent = states.slice(-RECENT);
  const harm = tone(recent, "worsening");
  if (states.length < RECENT || harm < 0.14) return;
  const series = growingSeries(textsOf(states.slice(-RECENT - 2)));
  const growth = isCounter(series) && series.length > 2 ? 0 : Math.min(series.length, 5);
  const evidence = sum([
    20 * harm,
    growth,
    4.9 * tone(recent, "failing"),
    7.7 * tone(recent, "editing"),
    -4 * tone(recent.slice(-2), "succeeding"),
    -20 * tone(recent, "routine"),
  ]);
  const recovering = growth < 4 && countsDown(recent.slice(-3), 1);
  // The shortest runs are the likeliest to look so by chance.
  if (evidence < 9.4 + Number(states.length === RECENT) || recovering) return;
  const figures = growth >= 4 ? `, and a figure has grown from ${series[0]?.value} to ${series.at(-1)?.value}` : "";
  return trouble("DIVERGING", recent, `The last ${recent.length} states tell of things getting worse${figures}.`);
}
