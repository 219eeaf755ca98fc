// Divides a few points into the two groups that differ most, with a slight preference for groups that take turns.
import { kmeans } from "ml-kmeans";
import { mean, type Point } from "./geometry";
import { similarityMatrix } from "./recurrence";

export const SMALLEST_GROUP = 3;
/** What taking turns at every point adds to a split's score. */
const TURN_BONUS = 0.1;
const SEEDS = [1, 2, 3];

export interface Split {
  /** Which group each point is in. */
  sides: boolean[];
  /** The mean cosine of the pairs in one group, and of the pairs across. */
  within: number;
  between: number;
  /** How much more alike the first are than the second, with the bonus for turns. */
  score: number;
}

export const turnsIn = (sides: boolean[]): number => sides.filter((side, i) => i > 0 && side !== sides[i - 1]).length;

function rate(sides: boolean[], cosines: number[][]): Split {
  const [inside, across]: [number[], number[]] = [[], []];
  for (const [i, row] of cosines.entries())
    for (const [j, value] of row.slice(0, i).entries()) (sides[i] === sides[j] ? inside : across).push(value);
  const [within, between] = [mean(inside), mean(across)];
  const size = sides.filter(Boolean).length;
  const lacking = Math.max(0, SMALLEST_GROUP - Math.min(size, sides.length - size));
  // No contrast makes up for a group that is too small.
  const score = within - between + (TURN_BONUS * turnsIn(sides)) / (sides.length - 1) - 10 * lacking;
  return { sides, within, between, score };
}

const best = (splits: Split[]): Split => splits.reduce((a, b) => (b.score > a.score ? b : a));

/**
 * With so few points in so many dimensions, k-means stays close to where it starts. So its splits, and strict turns,
 * are only starts, from which one point at a time changes sides. It needs enough points for two groups, not all equal.
 */
export function split(points: readonly Point[]): Split {
  const cosines = similarityMatrix(points);
  const rows = points.map((point) => Array.from(point));
  const clustered = SEEDS.map((seed) => kmeans(rows, 2, { seed }).clusters.map(Boolean));
  const improve = (current: Split): Split => {
    const next = best([current, ...current.sides.map((side, i) => rate(current.sides.with(i, !side), cosines))]);
    return next === current ? current : improve(next);
  };
  return best([rows.map((_, i) => i % 2 === 0), ...clustered].map((sides) => improve(rate(sides, cosines))));
}
