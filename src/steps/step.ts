// A step: all that is kept of one tool call, or of one state recorded as prose. Its text is redacted.
import type { Regime } from "../detection/regime";
import type { Counts } from "./counts";
import type { EditDigest } from "./edits";
import type { Measure } from "./measures";

export type StepKind =
  | "read"
  | "search"
  | "fetch"
  | "edit"
  | "run"
  /** A tool that we know nothing about, such as an MCP server's. */
  | "tool"
  | "delegate"
  /** A command that does nothing, such as `echo`. */
  | "idle"
  /** Planning and bookkeeping. */
  | "note"
  /** Refused, cancelled or never answered: not the agent's doing. */
  | "refused"
  | "state";

export type Check = "test" | "build" | "lint";

export interface Failure {
  /** Hashes of the lines that tell this failure from another. */
  keys: number[];
  /** How many things failed, as far as the output shows. */
  size: number;
  /** The line to quote. */
  line: string;
}

export interface Step {
  /** Counts from 1, over the whole trajectory. */
  n: number;
  /** `n` of the first step of the same model response. */
  batch: number;
  id: string;
  at: number;
  tool: string;
  kind: StepKind;
  label: string;
  /** The start of the result; for an edit, of the new text. */
  excerpt: string;
  /** Hash of what was asked for. */
  call: number;
  /** Hash of the result, without times and ids. */
  result: number;
  /** How many distinct lines the result has, and how many of them no recent step showed. */
  lines: number;
  fresh: number;
  /** The lines' fingerprints, kept for recent steps only. */
  prints?: string;
  file?: string;
  query?: string;
  check?: Check;
  /** A check that visibly passed. */
  passed?: true;
  failure?: Failure;
  counts?: Counts;
  measure?: Measure;
  edit?: EditDigest;
  /** The client took the result for an error. */
  flagged?: true;
  changes?: true;
  waits?: true;
  /** The user spoke, or the context was compacted, just before this step. */
  prompted?: true;
  vector?: string;
  /** The run's regime once this step was taken. */
  regime?: Regime;
}

export function isFailure(value: unknown): value is Failure {
  const failure = value as Partial<Failure> | null;
  return Array.isArray(failure?.keys) && typeof failure.line === "string";
}

/** Checks what would make a rule throw. A zod schema for a hundred stored steps would take a quarter of a hook's time. */
export function isStep(value: unknown): value is Step {
  const {
    n,
    tool,
    label,
    excerpt,
    prints = "",
    file = "",
    query = "",
    vector = "",
    failure,
  } = (value ?? {}) as Partial<Step>;
  const texts = [tool, label, excerpt, prints, file, query, vector];
  return (
    typeof n === "number" &&
    texts.every((text) => typeof text === "string") &&
    (failure === undefined || isFailure(failure))
  );
}

/** What is embedded for a step. A vector is a function of this text alone. */
export const embeddedText = ({ kind, tool, label, excerpt, failure }: Step): string =>
  kind === "state" ? excerpt : `${tool} ${label}\n${failure?.line ?? excerpt}`;
