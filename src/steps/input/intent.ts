import type { Step } from "../step";
import type { Invocation } from "./checks";
import type { RawEdit } from "./edits";

/** What a call set out to do, from its input alone. Its text is still raw. */
export interface Intent extends Pick<Step, "kind" | "commits"> {
  /** The command, path or query, for people. */
  label: string;
  /** Equal for calls that ask for the same thing, however their output is filtered. */
  identity: string;
  /** Equal for calls that do the same sort of thing, whatever their options. */
  action: string;
  command?: string;
  folder?: string;
  files: string[];
  query?: string;
  edits: RawEdit[];
  /** The programs that it starts, apart from those written out in the command. */
  runs?: Invocation[];
  /** The files that their output is saved in. */
  logs?: string[];
  /** The background job that it asks after. */
  job?: string;
  /** After all that it runs, it edits; or it reads or searches. */
  editsLast?: boolean;
  looksLast?: boolean;
  /** It runs a formatter. */
  rewrites?: boolean;
  /** It is a change only if it succeeds. */
  installs?: boolean;
  waits?: boolean;
  /** Only part of the output came back, and the exit code may be another program's. */
  filtered?: boolean;
  /** It leaves a program running. */
  detached?: boolean;
}
