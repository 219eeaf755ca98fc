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
const PRESCRIPTIONS = {
  UNKNOWN: { action: "CONTINUE", prescription: "There are too few steps to tell." },
  CONVERGING: { action: "CONTINUE", prescription: "Keep to this approach, and narrow the scope." },
  EXPLORING: {
    action: "CONTINUE",
    prescription: "Fine while designing; once editing has begun, commit to one approach.",
  },
  CYCLING: { action: "CONTINUE", prescription: "Carry on while each round gets further." },
  STUCK: { action: "PERTURB", prescription: "Check something that you have been taking for granted." },
  OSCILLATING: {
    action: "BREAK_SYMMETRY",
    prescription: "Write down what each side needs, and choose one.",
  },
  PLATEAU: { action: "NUDGE", prescription: "Find what limits the result, and change only that." },
  DIVERGING: { action: "RESTORE_CHECKPOINT", prescription: "Go back to the last checkpoint, and to the goal." },
} as const satisfies Record<Regime, { action: string; prescription: string }>;

export type Action = (typeof PRESCRIPTIONS)[Regime]["action"];

export function prescribe(regime: Regime, troubled: boolean): { action: Action; prescription: string } {
  if (regime !== "CYCLING" || !troubled) return PRESCRIPTIONS[regime];
  return { action: "PERTURB", prescription: "Change something outside the round, whose results do not move." };
}
