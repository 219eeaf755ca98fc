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

/** What to do in each regime: a word for programs, and a sentence for people and agents. */
export const PRESCRIPTIONS = {
  UNKNOWN: { action: "CONTINUE", prescription: "Continue; there are too few steps to tell." },
  CONVERGING: { action: "CONTINUE", prescription: "Continue, and narrow the scope." },
  EXPLORING: {
    action: "CONTINUE",
    prescription: "Continue while designing; once editing has begun, commit to one approach.",
  },
  CYCLING: { action: "CONTINUE", prescription: "Continue while the results move; perturb when they do not." },
  STUCK: { action: "PERTURB", prescription: "Perturb: question an assumption, or call explorer-agent." },
  OSCILLATING: {
    action: "BREAK_SYMMETRY",
    prescription: "Break the symmetry with a constraint that rules one side out.",
  },
  PLATEAU: { action: "NUDGE", prescription: "Nudge with one small, specific constraint." },
  DIVERGING: { action: "RESTORE_CHECKPOINT", prescription: "Go back to the last checkpoint, and to the goal." },
} as const satisfies Record<Regime, { action: string; prescription: string }>;

export type Action = (typeof PRESCRIPTIONS)[Regime]["action"];

export function prescribe(regime: Regime, troubled: boolean): { action: Action; prescription: string } {
  if (regime !== "CYCLING" || !troubled) return PRESCRIPTIONS[regime];
  return { action: "PERTURB", prescription: "Perturb: the round repeats and its results do not move." };
}
