// What a tool call set out to do, whichever tool it used.

import type { ToolCall } from "../events/events";
import { describeCommand } from "./command";
import type { Check, StepKind } from "./step";

export interface Action {
  kind: StepKind;
  /** The command, path or query, for people. */
  label: string;
  /** Equal for calls that ask for the same thing, however their output is filtered. */
  identity: string;
  check?: Check;
  /** Whether it may have changed what a later run will do. */
  changes?: boolean;
  /** It is a change only if it succeeds. */
  installs?: boolean;
  /** The program is written out in the command, as with `python -c`. */
  inline?: boolean;
  file?: string;
  edit?: { before: string; after: string };
  query?: string;
  waits?: boolean;
  /** Only part of the output came back, and the exit code may be the filter's. */
  filtered?: boolean;
}

const KINDS: [StepKind, RegExp][] = [
  ["edit", /^(?:(?:multi|notebook)?edit|write|apply_?patch|(?:write|edit|create)_file|str_replace\w*)$/],
  ["read", /^(?:(?:notebook)?read|ls|view|read_file|list_dir\w*)$/],
  ["search", /^(?:grep|glob|search_files|(?:grep|file|codebase)_search)$/],
  ["fetch", /^(?:web_?(?:fetch|search)|fetch)$/],
  ["run", /^(?:execute|run|eval)(?:uate)?_?(?:code|cell|python|script|tests?)?$/],
  ["delegate", /^(?:agent|task|workflow|sendmessage)$/],
  [
    "note",
    /^(?:todo\w+|task(?:create|update|list|get|stop)|update_plan|skill|slashcommand|toolsearch|(?:enter|exit)\w+|askuserquestion|schedulewakeup|cron\w+|kill\w+|monitor|think|attractorflow_\w+)$/,
  ],
];
const WAITING_TOOL = /^(?:bashoutput|taskoutput|\w*wait\w*)$/;

export function describeAction({ tool, input }: ToolCall): Action {
  const name = tool.toLowerCase().split("__").at(-1) ?? "";
  const field = (...keys: string[]) => keys.map((key) => input[key]).find((value) => typeof value === "string");
  const kind = KINDS.find(([, pattern]) => pattern.test(name))?.[0];
  const command = field("command", "cmd");
  if ((!kind || kind === "run") && command !== undefined) return describeCommand(command);

  // The client adds defaults and reorders keys between events; a description changes nothing about the call.
  const entries = Object.entries(input).filter(([key, value]) => key !== "description" && value !== false);
  const identity = tool + JSON.stringify(Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1))));
  const file = field("file_path", "notebook_path", "path");
  if (kind === "edit") {
    const patch = field("input", "patch");
    const target = file ?? /^(?:\*\*\* \w+ File:|\+\+\+) (.+)/m.exec(patch ?? "")?.[1];
    const edit = patch === undefined ? replacementOf(input) : sidesOf(patch);
    return { kind, label: target ?? "", identity, changes: true, file: target, edit };
  }
  const query = field("pattern", "url", "query");
  const label = query ?? file ?? field("description", "skill", "subject") ?? identity.slice(tool.length);
  return {
    kind: kind ?? "tool",
    label,
    identity,
    changes: kind === "delegate",
    file: kind === "read" ? file : undefined,
    query: kind === "search" || kind === "fetch" ? query : undefined,
    waits: WAITING_TOOL.test(name),
  };
}

function replacementOf(input: ToolCall["input"]): Action["edit"] {
  const edits: (ToolCall["input"] | null)[] = Array.isArray(input.edits) ? input.edits : [input];
  const side = (...keys: string[]) =>
    edits.map((edit) => keys.map((key) => edit?.[key]).find((value) => typeof value === "string") ?? "").join("\n");
  return { before: side("old_string", "old_str"), after: side("new_string", "new_str", "content", "new_source") };
}

function sidesOf(patch: string): Action["edit"] {
  const lines = patch.split("\n");
  const side = (sign: string) => lines.flatMap((line) => (line.startsWith(sign) ? [line.slice(1)] : [])).join("\n");
  return { before: side("-"), after: side("+") };
}
