// What a shell command does: whether it looks, searches, changes files, waits or runs something.
import { isByproduct, isTemporary, looksLikeFile, resolvePath } from "../paths";
import type { Invocation } from "./checks";
import { type RawEdit, resolveEdit } from "./edits";
import type { Intent } from "./intent";
import { type Pipeline, parseShell, type SimpleCommand } from "./shell";
import { scriptEdits, shellEdits, withoutGitOptions } from "./shell-edits";

type Role = "idle" | "wait" | "read" | "search" | "edit" | "run";

/** One pipeline, by the command in it that matters. */
interface Part extends Invocation {
  role: Role;
  source: string;
  /** A program written out in the command. */
  script?: string;
  edits: RawEdit[];
  /** The file that its output is saved in. */
  log?: string;
  filtered: boolean;
}

const MAX_COMMAND = 50_000;

const names = (list: string) => new Set(list.split(" "));
const PREFIXES = names("sudo time env nohup exec command timeout xargs do then else if while until ! { stdbuf nice");
const IDLE = names(
  "cd pushd popd set-location export unset set source . echo printf write-host write-output true false : pwd date whoami clear exit done fi } for [ [[ test break $",
);
const READERS = names(
  "cat head tail less nl od xxd hexdump sed awk cut tr sort uniq wc ls tree stat file du diff cmp jq yq md5sum sha256sum readlink realpath basename dirname column tee journalctl dmesg get-content get-childitem select-object",
);
const SEARCHERS = names("grep egrep fgrep rg ag ack find fd locate which whereis select-string findstr");
const GIT_READS = names("status diff log show blame branch ls-files ls-tree rev-parse cat-file reflog remote stash");
const INSTALLS =
  /^(?:\S+ -m )?(?:npm|pnpm|yarn|bun|pip3?|uv|poetry|conda|apt(?:-get)?|brew|gem|bundle|cargo|go|dotnet) (?:pip |mod )?(?:install|i|ci|add|remove|uninstall|update|upgrade|sync|get|tidy|restore|rebuild)\b/;
const FORMATS = /^(?!.* --check\b).*(?:(?<![-\w])(?:fmt|gofmt|format|black)\b| --(?:fix|write)\b)/;
// Our own reports quote the failures that they are about.
const OWN_COMMAND = /^(?:npx )?attractor(?:flow)? |^node .*attractorflow.*cli\.js /;
const VERBOSITY = / (?:-[vqs]+|--|--(?:verbose|quiet|no-color)|--(?:reporter|tb|color)[= ]\S+)(?= |$)/g;
const SKIPS_HOOKS =
  /(?:^| )(?:--no-verify|HUSKY=0|LEFTHOOK=0|SKIP=\S+|core\.hooksPath=\S*)(?: |$)|^git commit -[a-z]{0,2}n[a-z]{0,2} /;

export function readCommand(command: string, startFolder: string): Intent {
  const parts = readParts(command.slice(0, MAX_COMMAND), startFolder);
  const having = (role: Role) => parts.filter((part) => part.role === role);
  const runs = having("run");
  const kind = (["run", "edit", "search", "read", "wait"] as const).find((role) => having(role).length > 0) ?? "idle";
  const main = kind === "idle" ? parts : having(kind);
  const opening = ({ words }: Part) => words.slice(0, 12).join(" ");
  const [first] = main;
  const afterRuns = kind === "run" ? parts.slice(parts.findLastIndex(({ role }) => role === "run") + 1) : [];
  const commit = runs.find(({ words }) => words[0] === "git" && /^(?:commit|push)$/.test(subcommand(words)));
  const skipsHooks = commit && SKIPS_HOOKS.test([...commit.variables, ...commit.words].join(" "));
  return {
    kind: runs.length > 0 && runs.every((run) => OWN_COMMAND.test(opening(run))) ? "note" : kind,
    label: main.map(({ source }) => source).join("; ") || command,
    identity:
      kind === "run" ? runs.map(identityOf).join("\n") : parts.map(({ source }) => source).join("\n") + startFolder,
    action: first
      ? `${first.words[0]} ${kind === "run" || first.words[0] === "git" ? subcommand(first.words) : ""}`
      : "",
    command,
    folder: first?.folder ?? startFolder,
    files: main.flatMap(({ words, folder }) => words.filter(looksLikeFile).map((word) => resolvePath(folder, word))),
    query: kind === "search" && first ? searchedFor(first.words) : undefined,
    edits: parts.flatMap(({ edits }) => edits),
    editsLast: afterRuns.some(writes),
    looksLast: afterRuns.some(({ role }) => role === "read" || role === "search"),
    runs: runs.filter(({ script }) => script === undefined),
    logs: runs.flatMap(({ log }) => log ?? []),
    rewrites: runs.some((run) => run.script === undefined && FORMATS.test(opening(run))),
    installs: runs.some((run) => INSTALLS.test(opening(run))),
    commits: commit && (skipsHooks ? "unchecked" : "checked"),
    waits: having("wait").length > 0,
    filtered:
      main.some(({ filtered }) => filtered) || (kind === "run" && /\|\| *(?:true|echo|:)|; *echo /.test(command)),
    detached: kind === "run" && /[^&>]&\s*(?:$|\n|echo|sleep)/.test(command.slice(-400)),
  };
}

/** Putting back what was there, as after a run to get a baseline, is not writing. */
const writes = ({ edits }: Part) => edits.some(({ operation }) => operation === "change" || operation === "write");

const identityOf = ({ words, folder, variables, script = "" }: Part) =>
  [folder, ...variables, words.join(" ").replace(VERBOSITY, ""), script].join(" ");

function subcommand([program, ...args]: string[]): string {
  return (program === "git" ? withoutGitOptions(args)[0] : args.find((arg) => !/^(?:-|run$)/.test(arg))) ?? "";
}

function searchedFor([program, ...args]: string[]): string | undefined {
  return args.find((word, i) => (program === "find" ? /name$/.test(args[i - 1] ?? "") : !/^-|^\d+$|^grep$/.test(word)));
}

function readParts(command: string, startFolder: string): Part[] {
  let folder = startFolder;
  const exported: string[] = [];
  return parseShell(command).map((pipeline) => {
    const part = readPipeline(pipeline, folder);
    const [program = "", ...args] = part.words;
    if (/^(?:cd|pushd|set-location)$/i.test(program)) folder = resolvePath(folder, args.at(-1) ?? "~");
    if (program === "export") exported.push(...args);
    part.variables = [...exported, ...part.variables];
    return part;
  });
}

function readPipeline(pipeline: Pipeline, folder: string): Part {
  const stages = pipeline.map((command, i) => readStage(command, pipeline[i - 1]));
  const roles = stages.map(({ role }) => role);
  // `cat input | python solve.py` is about its second stage; `npm test | tail` about its first.
  const acting = roles.findIndex(
    (role) => role === "run" || role === "edit" || (roles[0] === "idle" && role !== "idle"),
  );
  const at = Math.max(0, acting);
  const stage = stages[at] as ReturnType<typeof readStage>;
  const last = pipeline.at(-1) as SimpleCommand;
  const tee = stages.find(({ words }) => words[0] === "tee")?.words.at(-1);
  const saved = tee ?? last.target;
  const { role, words, variables, source, script, edits } = stage;
  const part: Part = { role, words, variables, source, script, edits, folder, filtered: at < stages.length - 1 };

  if (saved && stage.role === "run") part.log = resolvePath(folder, saved);
  else if (
    last.target &&
    !isByproduct(last.target) &&
    !(isTemporary(last.target) && stage.role !== "idle" && !last.input)
  ) {
    const after = last.input ?? last.words.slice(1).join(" ").replaceAll("\\n", "\n");
    part.edits = [{ path: last.target, operation: last.appends ? "change" : "write", after }];
    part.role = "edit";
    part.source += ` > ${last.target}`;
  }
  part.edits = part.edits.map((edit) => resolveEdit(folder, edit));
  return part;
}

function readStage(command: SimpleCommand, previous: SimpleCommand | undefined) {
  const found = command.words.findIndex((word) => !PREFIXES.has(word) && !/^(?:\w+=|-|\d+[smh]?$)/.test(word));
  // One that opens with an operator, such as PowerShell's `-replace`, only works on text.
  const start = found < 0 || command.words[0]?.startsWith("-") ? command.words.length : found;
  const variables = command.words.slice(0, start).filter((word) => /^\w+=/.test(word));
  const words = command.words.slice(start).map((word, i) => (i === 0 ? word.replace(/^.*\b\.?bin\//, "") : word));
  const written = shellEdits(words, command, previous?.input ?? previous?.words.join(" ") ?? "");
  const role = written ? "edit" : roleOf(words);
  const inline =
    /^(?:python[\d.]*|node|ruby|perl|php|deno|bun|tsx)$/.test(words[0] ?? "") &&
    words.findIndex((word) => /^-[cep]$/.test(word));
  const script =
    role === "run" && words[0] !== "git"
      ? (command.input ?? (inline && inline > 0 ? words[inline + 1] : undefined))
      : undefined;
  const edits = written ?? (script ? scriptEdits(script) : []);
  return { role, words, variables, source: command.source, script, edits };
}

function roleOf([name = "", ...args]: string[]): Role {
  const program = name.toLowerCase();
  if (/^(?:sleep|wait|start-sleep)$/.test(program)) return "wait";
  if (!program || IDLE.has(program)) return "idle";
  if (READERS.has(program)) return "read";
  if (SEARCHERS.has(program)) return "search";
  if (program !== "git") return "run";
  const [verb = ""] = withoutGitOptions(args);
  if (verb === "grep") return "search";
  return GIT_READS.has(verb) ? "read" : "run";
}
