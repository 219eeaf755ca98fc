// A step: the facts of one tool call, or one state recorded as prose. Its text is redacted, and is for people only.
import type { Check } from "./input/checks";
import type { FileEdit } from "./input/edits";
import type { Counts } from "./output/counts";
import type { ErrorKind } from "./output/errors";
import type { Score } from "./output/scores";

export type StepKind =
  | "run"
  | "edit"
  | "read"
  | "search"
  | "fetch"
  /** It only sleeps, or asks after a job that we did not see start. */
  | "wait"
  | "delegate"
  /** A tool that we know nothing about, such as an MCP server's. */
  | "tool"
  /** A command that does nothing, such as `echo`. */
  | "idle"
  /** Planning and bookkeeping. */
  | "note"
  | "state";

/** A program that merely exits with 0 is `unknown`: its answer may be wrong. */
export type Outcome = "ok" | "failed" | "refused" | "unknown";

export interface Failure {
  /** Hashes of the lines that tell this failure from another. */
  errors: number[];
  /** Those that name tests, if every test that failed is named. */
  tests?: number[];
  /** How many things failed, as far as the output shows. */
  size: number;
  /** The line to quote. */
  line: string;
  /** That line only names a test, and does not say what went wrong. */
  heading?: true;
  /** Hash of that line without its names and numbers, which is the same for each wrong guess at a name. */
  complaint?: number;
  kind?: ErrorKind;
  /** A check names a fault in the code. Without that, the command itself may be what is wrong. */
  verdict?: true;
  /** The user has said that all of it is expected. */
  expected?: true;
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
  outcome: Outcome;
  /** The command, path or query. */
  label: string;
  /** A state's text, or the start of what an edit wrote. The output of a call that went well is never kept. */
  text?: string;
  /** Hash of what was asked for, however its output was filtered. */
  call: number;
  /** Hash of the program and its subcommand, or of the tool and its file. */
  action: number;
  /** Where a command ran. */
  folder?: string;
  /** The files that it read or ran, and those that its output names. */
  files?: string[];
  /** Hashes of the beginnings of the words that a search looked for. */
  terms?: number[];
  edits?: FileEdit[];
  /** Tests first. Of a compound command that failed, only the parts that may have. */
  checks?: Check[];
  /** Hash of the whole output, without times and ids. */
  result: number;
  /** How many distinct lines the output has, and how many of them no recent step showed. */
  lines: number;
  fresh: number;
  /** Kept for recent steps only. */
  lineHashes?: string;
  failure?: Failure;
  counts?: Counts;
  score?: Score;
  /** Hashes of the job ids and log files by which a later call can get this run's output. */
  handles?: number[];
  /** The step that started the run whose output this is. */
  origin?: number;
  /** The run had not ended when the call returned. */
  running?: true;
  /** The end of the output is missing, so it proves nothing about being the same as another. */
  cutOff?: true;
  /** The client took the result for an error. */
  flagged?: true;
  /** It may have changed what a later run will do. */
  changes?: true;
  /** Its edits came after all that it ran. */
  editsLast?: true;
  /** It slept first, as a poll does. */
  waits?: true;
  /** It makes a commit or pushes one, with or without the repository's hooks. */
  commits?: "checked" | "unchecked";
  /** Its last lines say that all is well, in no form that we can rely on. */
  reassures?: true;
  /** It may have run tests without showing them, as a task runner or a CI service does. */
  mayCheck?: true;
  /** Its commit message says that the tests pass. */
  claimsTests?: true;
  /** The user spoke, or the context was compacted, just before this step. */
  prompted?: true;
  vector?: string;
}

export type FailedStep = Step & { failure: Failure };

export const hasFailed = (step: Step): step is FailedStep => step.failure !== undefined;

/** Whether it shows anything about how the work is going. */
export const isWork = ({ kind, outcome }: Step): boolean =>
  kind !== "note" && kind !== "state" && outcome !== "refused";

export const isTestRun = (step: Step): boolean => step.checks?.[0]?.kind === "test";

/** When its result was produced, which for a log is before it was read. */
export const ranAt = (step: Step): number => step.origin ?? step.n;

/** What is embedded for a step. A vector is a function of this text alone. */
export function embeddedText({ kind, tool, label, text = "", failure }: Step): string {
  return kind === "state" ? text : `${tool} ${label}\n${failure?.line ?? text}`;
}
