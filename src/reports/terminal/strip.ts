// Regimes as single characters, which tell them apart without colour.
import type { Regime } from "../../detection/regime";
import { BY_WEIGHT, squeeze } from "../regime-runs";
import { inRegimeColour } from "./terminal";

/** The quiet regimes are lower case and the troubled ones capitals. */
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

export const letterOf = (regime: Regime): string => inRegimeColour(regime, LETTERS[regime]);

export const strip = (regimes: Regime[], width: number): string => squeeze(regimes, width).map(letterOf).join("");

/** The no-break space keeps a letter on the same line as its name. */
export const regimeKey = (regimes: Iterable<Regime>): string => {
  const shown = new Set(regimes);
  return BY_WEIGHT.filter((regime) => shown.has(regime))
    .map((regime) => `${letterOf(regime)}\u00a0${regime.toLowerCase()}`)
    .join("  ");
};
