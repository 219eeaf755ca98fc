// States that report how the work is doing: a PLATEAU if that has levelled off, DIVERGING if it gets worse.
import { type Figure, growingSeries, isCounter, levelSeries } from "./figures";
import { countsDown } from "./news";
import { areChores, type Finding, likeness, RECENT, resultOf, type State, textsOf, tone, trouble } from "./run";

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
      : creeping > 0.4 && tone(shownBy, "failing") < 0.2;
  if (!isScore || creeping + tone(shownBy, "editing") < 0.4) return;
  const level = low < high ? `between ${low} and ${high}` : `at ${low}`;
  return trouble("PLATEAU", shownBy, `${series.length} recent states report much the same figure: it stays ${level}.`);
}

/** Small gains that are told in words. */
export function creeping(states: State[]): Finding | undefined {
  const shownBy = states.slice(-4);
  if (states.length < RECENT || likeness(shownBy) < 0.3) return;
  if (!shownBy.every((state) => tone([state], "creeping") > 0.15) || tone(shownBy, "creeping") < 0.3) return;
  if (tone(shownBy, "editing") < 0.45 || textsOf(shownBy).filter((text) => /\d/.test(text)).length > 2) return;
  return trouble("PLATEAU", shownBy, `The last ${shownBy.length} states tell of small changes that gain little.`);
}

export function worsening(states: State[]): Finding | undefined {
  const recent = states.slice(-RECENT);
  if (states.length < RECENT || areChores(recent) || likeness(recent) < 0.22) return;
  const harm = tone(recent, "worsening");
  const last = recent.slice(-2);
  if (tone(last, "succeeding") > 0.4 || tone(recent, "editing") < 0.28) return;
  const reach = states.slice(-RECENT - 2);
  const series = growingSeries(textsOf(reach));
  const grows = series.length >= 4 && !isCounter(series) && (series.at(-1)?.at ?? 0) >= reach.length - 3;
  if (grows && harm >= 0.15) {
    const figures = `a figure in them has grown from ${series[0]?.value} to ${series.at(-1)?.value}`;
    return trouble(
      "DIVERGING",
      recent,
      `The last ${recent.length} states tell of things getting worse, and ${figures}.`,
    );
  }
  const needed = series.length >= 3 ? 0.15 : 0.25;
  if (
    harm >= needed &&
    harm - resultOf(recent) >= 0.12 &&
    tone(recent, "editing") >= 0.38 &&
    !countsDown(recent.slice(-3), 1)
  )
    return trouble("DIVERGING", recent, `The last ${recent.length} states tell of changes that break more and more.`);
}
