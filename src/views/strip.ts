// Regimes as single characters, which tell them apart without colour.
import type { Regime } from "../regimes/regime";
import { inRegimeColour } from "./terminal";

/** The quiet regimes are lower case and the troubled ones capitals. Later ones matter more. */
const LETTERS: Record<Regime, string> = {
  UNKNOWN: "?",
  EXPLORING: "e",
  CONVERGING: "c",
  CYCLING: "y",
  PLATEAU: "P",
  OSCILLATING: "O",
  STUCK: "S",
  DIVERGING: "D",
};
const BY_WEIGHT = Object.keys(LETTERS) as Regime[];

export const letterOf = (regime: Regime): string => inRegimeColour(regime, LETTERS[regime]);

export const worstOf = (regimes: Regime[]): Regime => BY_WEIGHT.findLast((each) => regimes.includes(each)) ?? "UNKNOWN";

/** One letter a step. Where steps have to share one, the worst regime shows, so that no trouble is hidden. */
export function strip(regimes: Regime[], width: number): string {
  const length = Math.min(width, regimes.length);
  const edge = (i: number) => Math.floor((i * regimes.length) / length);
  return Array.from({ length }, (_, i) => letterOf(worstOf(regimes.slice(edge(i), edge(i + 1))))).join("");
}

/** The no-break space keeps a letter on the same line as its name. */
export const regimeKey = (regimes: Iterable<Regime>): string => {
  const shown = new Set(regimes);
  return BY_WEIGHT.filter((regime) => shown.has(regime))
    .map((regime) => `${letterOf(regime)}\u00a0${regime.toLowerCase()}`)
    .join("  ");
};
