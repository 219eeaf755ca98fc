// What the rules for prose read, and what they return.
import { type Point, stepDistances, variance } from "../../geometry/geometry";
import { DISTANCE_FLOOR, type Motion, motionOf } from "../../geometry/motion";
import { type Tone, toneOf } from "../../geometry/tone";
import type { Regime } from "../regime";

export interface State {
  point: Point;
  text: string;
  /** Its place among the states given. */
  index: number;
}

export interface Run extends Motion {
  states: State[];
  /** The window's step distances. */
  steps: number[];
}

export interface Finding {
  regime: Regime;
  /** One sentence in everyday words. It is stored, so it quotes no figure that depends on a setting, such as λ. */
  reason: string;
  shownBy: State[];
  troubled: boolean;
  /** What to do, where the regime's usual advice would not fit. */
  prescription?: string;
}

/** With MiniLM the next step of a task lies about 1.0 to 1.3 away, and unrelated text 1.4. */
export const REWORDING = 0.8;
/** How many of the latest states a tone is averaged over. Fewer would be too noisy to raise an alarm on. */
export const RECENT = 6;

export const pointsOf = (states: State[]): Point[] => states.map(({ point }) => point);
export const textsOf = (states: State[]): string[] => states.map(({ text }) => text);
export const tone = (states: State[], name: Tone): number => toneOf(pointsOf(states), name);

/** Above 0 the states tell of success, and below 0 of failure. */
export const resultOf = (states: State[]): number => tone(states, "succeeding") - tone(states, "failing");

/** Checking, building and committing serve any goal, and healthy work repeats them. */
export const areChores = (states: State[]): boolean => tone(states, "routine") > 0.17;

export const trouble = (regime: Regime, shownBy: State[], reason: string): Finding => ({
  regime,
  reason,
  shownBy,
  troubled: true,
});

export function runOf(states: State[], window: number): Run {
  const distances = stepDistances(pointsOf(states.slice(-window - 2)));
  return { ...motionOf(distances, window), states, steps: distances.slice(-window) };
}

/** How many of the last items it holds for. */
export const trailing = <T>(items: readonly T[], holds: (item: T, i: number) => boolean): number =>
  items.length - 1 - items.findLastIndex((item, i) => !holds(item, i));

/** Steps that shrink or grow by a constant factor are going somewhere, however small. Rewordings only jitter. */
export function isSteady({ steps, lambda }: Run): boolean {
  const logs = steps.map((step) => Math.log(Math.max(step, DISTANCE_FLOOR)));
  const rates = logs.slice(1).map((log, i) => log - (logs[i] ?? log));
  // A short run can be regular by chance.
  const tolerance = rates.length < 4 ? 0.003 : 0.04;
  const oneWay = rates.length > 1 && rates.every((rate) => rate * lambda > 0);
  return Math.abs(lambda) > 0.05 && oneWay && variance(rates) < tolerance;
}
