// Every client's tool names and argument spellings, in one table, because the library is given all of them.
import type { ToolCall } from "../../events/events";
import { resolvePath } from "../paths";
import type { StepKind } from "../step";
import { readCommand } from "./command";
import { type RawEdit, readPatch, resolveEdit } from "./edits";
import type { Intent } from "./intent";
import { innerScript } from "./shell";

/** Names are compared in lower case, without underscores. */
const KINDS: [StepKind, RegExp][] = [
  [
    "edit",
    /^(?:(?:multi|notebook)?edit|write|create|replace|delete|(?:apply)?patch|(?:write|edit|create|delete)file|(?:str|search)replace\w*)$/,
  ],
  ["read", /^(?:(?:notebook)?read|ls|list|view|read(?:many)?files?|listdir\w*)$/],
  ["search", /^(?:grep|glob|searchfile\w+|(?:grep|file|codebase)search)$/],
  ["fetch", /^(?:(?:google)?web(?:fetch|search)|fetch)$/],
  ["run", /^(?:execute|run|eval)(?:uate)?(?:code|(?:ipython)?cell|python|script|tests?)?$/],
  ["wait", /^(?:(?:bash|task)output|writestdin|readbash|process|\w*wait\w*)$/],
  ["delegate", /^(?:(?:sub|invoke|spawn)?agent|task|workflow|sendmessage)$/],
  [
    "note",
    /^(?:todo\w+|writetodos|task(?:create|update|list|get|stop)|update(?:plan|topic)|skill|slashcommand|toolsearch|(?:enter|exit)\w+|askuserquestion|schedulewakeup|cron\w+|kill\w+|monitor|think|attractorflow\w+)$/,
  ],
];

const ARGUMENTS = {
  command: ["command", "cmd"],
  folder: ["workdir", "cwd", "directory", "dirpath"],
  path: ["filepath", "notebookpath", "path", "absolutepath", "targetfile"],
  before: ["oldstring", "oldstr", "oldtext"],
  after: ["newstring", "newstr", "newtext", "newsource"],
  contents: ["content", "contents", "filetext"],
  patch: ["input", "patch", "patchtext", "command"],
  query: ["pattern", "url", "query"],
  job: ["sessionid", "bashid", "taskid", "shellid"],
  title: ["description", "skill", "subject"],
};

type Input = ToolCall["input"];

const plain = (name: string) => name.toLowerCase().replaceAll("_", "");

function argument(input: Input, name: keyof typeof ARGUMENTS): string | undefined {
  for (const [key, value] of Object.entries(input)) {
    if (!ARGUMENTS[name].includes(plain(key))) continue;
    if (typeof value === "string" || typeof value === "number") return String(value);
    if (name === "command" && Array.isArray(value)) return commandLine(value.map(String));
  }
  return undefined;
}

const commandLine = (argv: string[]) =>
  innerScript(argv) ??
  argv.map((word) => (/^[\w./=:@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");

/** `folder` is where relative paths start from. */
export function readIntent({ tool, input }: ToolCall, folder: string): Intent {
  const name = plain(tool.split("__").at(-1) ?? "");
  let kind = KINDS.find(([, pattern]) => pattern.test(name))?.[0];
  const command = argument(input, "command");
  if ((!kind || kind === "run") && command !== undefined) {
    const intent = readCommand(command, resolvePath(folder, argument(input, "folder") ?? "."));
    return input.run_in_background === true ? { ...intent, detached: true } : intent;
  }
  // Some editors are one tool, with a word for what to do.
  if (kind === "edit" && command === "view") kind = "read";

  // Clients add defaults and reorder keys between events; a description changes nothing about the call.
  const entries = Object.entries(input).filter(([key, value]) => key !== "description" && value !== false);
  const sorted = JSON.stringify(Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1))));
  const given = argument(input, "path");
  const path = given === undefined ? undefined : resolvePath(folder, given);
  const identity = name + sorted;
  if (kind === "edit") {
    const edits = editsOf(name, input, path).map((edit) => resolveEdit(folder, edit));
    const file = edits[0]?.path ?? "";
    return { identity, kind, label: file, action: `edit ${file}`, files: [], edits };
  }
  const query = argument(input, "query");
  return {
    identity,
    kind: kind ?? "tool",
    label: query ?? path ?? argument(input, "title") ?? sorted,
    action: kind === "read" ? `read ${path}` : name,
    files: path ? [path] : [],
    edits: [],
    query: kind === "search" || kind === "fetch" ? query : undefined,
    job: kind === "wait" ? argument(input, "job") : undefined,
    waits: kind === "wait",
  };
}

function editsOf(tool: string, input: Input, path: string | undefined): RawEdit[] {
  if (path === undefined) return readPatch(argument(input, "patch") ?? "");
  if (tool.startsWith("delete")) return [{ path, operation: "delete" }];
  const contents = argument(input, "contents");
  if (contents !== undefined) return [{ path, operation: "write", after: contents }];
  const changes: Input[] = Array.isArray(input.edits) ? input.edits.map(Object) : [input];
  const side = (name: "before" | "after") => changes.map((change) => argument(change, name) ?? "").join("\n");
  const [patched] = readPatch(`*** Update File: ${path}\n${input.patch ?? ""}`.replace(/^(?:---|\+\+\+) .*/gm, ""));
  if (patched && typeof input.patch === "string") return [patched];
  return [{ path, operation: "change", before: side("before"), after: side("after") }];
}
