export const REGIMES = [
  "UNKNOWN",
  "CONVERGING",
  "EXPLORING",
  "CYCLING",
  "STUCK",
  "OSCILLATING",
  "PLATEAU",
  "DIVERGING",
] as const;

export type Regime = (typeof REGIMES)[number];
