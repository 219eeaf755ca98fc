// The figures that the fitted model weighs. After changing one, run bench/prose/fit-patterns.mjs.
import { dot } from "../../embedding/vector";
import { centroid, mean, type Point } from "../../geometry/geometry";
import { TONES, toneOf } from "../../geometry/tone";
import { isCounter, levelSeries, moves, numbersOf, trendLength } from "./figures";
import { saysAgain, saysBack, saysNo } from "./news";
import { pointsOf, RECENT, type State, textsOf, tone } from "./run";

/** How many of the latest states can hold a pattern: three rounds of four. */
const REACH = 12;
/** A longer series of numbers says no more. */
const SERIES = 5;

export interface Features {
  figures: Record<string, number>;
  /** The centre of the latest states. */
  centre: Point;
}

export function featuresOf(all: State[], goal: Point | null, cosines = cosinesOf(all)): Features {
  const states = all.slice(-REACH);
  const centre = Float32Array.from(centroid(pointsOf(states.slice(-RECENT))));
  const figures = {
    ...path(states, cosines),
    ...bearing(all, goal),
    ...tones(states, centre),
    ...words(states),
    ...numbers(states),
  };
  return { figures, centre };
}

/** For each of the latest states, its cosines with those before it, the nearest in time first. */
export type Cosines = number[][];

export function cosinesOf(all: State[]): Cosines {
  const points = pointsOf(all.slice(-REACH));
  return points.map((point, i) =>
    points
      .slice(0, i)
      .map((earlier) => dot(point, earlier))
      .reverse(),
  );
}

/** The mean cosine of states that are `lag` apart. */
const likenessAt = (cosines: Cosines, lag: number): number => mean(cosines.slice(lag).map((row) => row[lag - 1] ?? 0));

/** How far the likeness of states a round apart stands out from that at the shorter intervals and the next longer one. */
export function rhythmOf(cosines: Cosines, period: number): number {
  if (cosines.length <= period + 2) return 0;
  const lags = Array.from({ length: period + 1 }, (_, i) => likenessAt(cosines, i + 1));
  return (lags[period - 1] ?? 0) - mean(lags.toSpliced(period - 1, 1));
}

/** Each state's cosine with the nearest earlier one. The state just before does not count, since work follows on. */
export const returnsOf = (cosines: Cosines): number[] => cosines.slice(2).map((row) => Math.max(...row.slice(1)));

function path(states: State[], cosines: Cosines) {
  const returns = returnsOf(cosines);
  const toStart = states.slice(-3).flatMap((late) => states.slice(0, 2).map((early) => dot(late.point, early.point)));
  const alternation = rhythmOf(cosines.slice(-8), 2);
  const recent = states.slice(-RECENT);
  return {
    length: Math.min(states.length, RECENT + 1),
    followsOn: likenessAt(cosines, 1),
    likeness: mean(cosines.flat()),
    alternation,
    // A fork alternates too, so it takes both to make a swing.
    wavering: Math.max(0, alternation) * Math.max(0, tone(recent, "choosing") + tone(recent, "undoing")),
    rhythm: Math.max(rhythmOf(cosines, 3), rhythmOf(cosines, 4)),
    returning: mean(returns.slice(-4)),
    lastReturning: returns.at(-1) ?? 0,
    nearStart: mean(toStart),
  };
}

/** Without a goal, the first state stands in for it. */
export function bearing(states: State[], goal: Point | null) {
  const aim = goal ?? states[0]?.point ?? [];
  const closeness = states
    .slice(goal ? 0 : 1)
    .slice(-REACH)
    .map(({ point }) => dot(point, aim));
  const nearGoal = mean(closeness.slice(-4));
  return {
    nearGoal,
    lastNearGoal: closeness.at(-1) ?? 0,
    leftGoal: Math.max(...closeness.slice(0, 3)) - nearGoal,
    goalChoosing: toneOf([aim], "choosing"),
    goalLooking: toneOf([aim], "looking"),
  };
}

function tones(states: State[], centre: Point) {
  const last = (count: number, names: typeof TONES) =>
    names.map((name) => [`${name}${count}`, tone(states.slice(-count), name)] as const);
  return Object.fromEntries([
    ...TONES.map((name) => [`${name}${RECENT}`, toneOf([centre], name)] as const),
    ...last(2, ["looking", "editing", "failing", "succeeding"]),
    ...last(1, ["failing", "succeeding", "routine"]),
  ]);
}

function words(states: State[]) {
  const share = (says: (state: State) => boolean) => mean(states.slice(-8).map((state) => Number(says(state))));
  return { again: share(saysAgain), back: share(saysBack), no: share(saysNo) };
}

function numbers(states: State[]) {
  const all = textsOf(states).map(numbersOf);
  const steps = (length: number) => Math.max(0, Math.min(length, SERIES) - 1);
  const level = levelSeries(textsOf(states.slice(-RECENT)));
  return {
    numbered: mean(all.slice(-RECENT).map(({ length }) => Math.sign(length))),
    level: moves(level) && !isCounter(level) ? steps(level.length) : 0,
    constant: moves(level) ? 0 : steps(level.length),
    soaring: steps(trendLength(all.slice(-8), (before, after) => after > 1.25 * before)),
    rising: steps(trendLength(all, (before, after) => after > 1.04 * before)),
    falling: steps(trendLength(all, (before, after) => before > 1.04 * after)),
  };
}
