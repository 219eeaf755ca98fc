// What the rules for prose read, and what they return.
import { atLag, type distance, mean, type Point, stepDistances } from "../../geometry/geometry";
import { type Motion, motionOf } from "../../geometry/motion";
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
  /** One sentence, with the figures. */
  reason: string;
  shownBy: State[];
  troubled: boolean;
}

/** With MiniLM the next step of a task lies about 1.0 to 1.3 away, and unrelated text 1.4. */
export const REWORDING = 0.8;

export const pointsOf = (states: State[]): Point[] => states.map(({ point }) => point);
export const textsOf = (states: State[]): string[] => states.map(({ text }) => text);

export function runOf(states: State[], window: number): Run {
  const distances = stepDistances(pointsOf(states.slice(-window - 2)));
  return { ...motionOf(distances, window), states, steps: distances.slice(-window) };
}

export const figure = (value: number): string => value.toFixed(2).replace("-0.00", "0.00");

/** How many of the last items it holds for. */
export const trailing = <T>(items: readonly T[], holds: (item: T, i: number) => boolean): number =>
  items.length - 1 - items.findLastIndex((item, i) => !holds(item, i));

export function pairwise(states: State[], measure: typeof distance): number {
  const points = pointsOf(states);
  return mean(points.flatMap((_, i) => atLag(points, i + 1, measure)));
}
