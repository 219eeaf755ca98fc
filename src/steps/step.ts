// A step: all that is kept of one tool call, or of one state recorded as prose. Its text is redacted.
import * as z from "zod/mini";
import { REGIMES } from "../regimes/regime";

const KINDS = [
  "read",
  "search",
  "fetch",
  "edit",
  "run",
  /** A tool that we know nothing about, such as an MCP server's. */
  "tool",
  "delegate",
  /** A command that does nothing, such as `echo`. */
  "idle",
  /** Planning and bookkeeping. */
  "note",
  /** Refused, cancelled or never answered: not the agent's doing. */
  "refused",
  "state",
] as const;

const number = z.number();
const text = z.string();
const mark = z.optional(z.literal(true));

export const checkSchema = z.enum(["test", "build", "lint"]);

export const failureSchema = z.object({
  /** Hashes of the lines that tell this failure from another. */
  keys: z.array(number),
  /** How many things failed, as far as the output shows. */
  size: number,
  /** The line to quote. */
  line: text,
});

export const stepSchema = z.object({
  /** Counts from 1, over the whole trajectory. */
  n: number,
  /** `n` of the first step of the same model response. */
  batch: number,
  id: text,
  at: number,
  tool: text,
  kind: z.enum(KINDS),
  label: text,
  /** The start of the result; for an edit, of the new text. */
  excerpt: text,
  /** Hash of what was asked for. */
  call: number,
  /** Hash of the result, without times and ids. */
  result: number,
  /** How many distinct lines the result has, and how many of them no recent step showed. */
  lines: number,
  fresh: number,
  /** The lines' fingerprints, kept for recent steps only. */
  prints: z.optional(text),
  file: z.optional(text),
  query: z.optional(text),
  check: z.optional(checkSchema),
  /** A check that visibly passed. */
  passed: mark,
  failure: z.optional(failureSchema),
  counts: z.optional(z.object({ failed: number, passed: number, skipped: number })),
  measure: z.optional(z.object({ value: number, text, noise: number })),
  edit: z.optional(z.object({ removed: number, added: number, skips: number, probe: z.boolean() })),
  /** The client took the result for an error. */
  flagged: mark,
  changes: mark,
  waits: mark,
  /** The user spoke, or the context was compacted, just before this step. */
  prompted: mark,
  vector: z.optional(text),
  /** The run's regime once this step was taken. */
  regime: z.optional(z.enum(REGIMES)),
});

export type Step = z.infer<typeof stepSchema>;
export type StepKind = (typeof KINDS)[number];
export type Check = z.infer<typeof checkSchema>;
export type Failure = z.infer<typeof failureSchema>;

/** What is embedded for a step. A vector is a function of this text alone. */
export const embeddedText = ({ kind, tool, label, excerpt, failure }: Step): string =>
  kind === "state" ? excerpt : `${tool} ${label}\n${failure?.line ?? excerpt}`;
