// Fits a run's regimes into a given number of cells.
import type { Regime } from "../detection/regime";

/** From the least worrying to the most. */
export const BY_WEIGHT: Regime[] = [
  "UNKNOWN",
  "EXPLORING",
  "CONVERGING",
  "CYCLING",
  "PLATEAU",
  "OSCILLATING",
  "STUCK",
  "DIVERGING",
];

export const isTroubled = (regime: Regime): boolean => BY_WEIGHT.indexOf(regime) > BY_WEIGHT.indexOf("CYCLING");

export const worstOf = (regimes: Regime[]): Regime => BY_WEIGHT.findLast((each) => regimes.includes(each)) ?? "UNKNOWN";

/** Where steps have to share a cell, the worst regime shows, so that no trouble is hidden. */
export function squeeze(regimes: Regime[], cells: number): Regime[] {
  const length = Math.min(cells, regimes.length);
  const edge = (i: number) => Math.floor((i * regimes.length) / length);
  return Array.from({ length }, (_, i) => worstOf(regimes.slice(edge(i), edge(i + 1))));
}
