/** The kinds of evidence that lead to a steer. Each can be muted. `geometry` is that of states recorded as prose. */
export const EVIDENCE_KINDS = [
  "same-result",
  "nothing-new",
  "reverted-edit",
  "no-progress",
  "weakened-tests",
  "false-commit",
  "drift",
  "geometry",
] as const;

export type EvidenceKind = (typeof EVIDENCE_KINDS)[number];
