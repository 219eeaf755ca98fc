/** The kinds of evidence that lead to a steer. Each can be muted. */
export const EVIDENCE_KINDS = [
  "same-result",
  "nothing-new",
  "reverted-edit",
  "no-progress",
  "weakened-tests",
  "drift",
] as const;

export type EvidenceKind = (typeof EVIDENCE_KINDS)[number];
