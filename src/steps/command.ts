// What a shell command does: whether it looks, searches, changes files, waits or runs something.

import { redact } from "../redaction/redact";
import type { Action } from "./action";
import { type Pipeline, parseShell } from "./shell";

type Role = "idle" | "wait" | "read" | "search" | "edit" | "run";

const MAX_COMMAND = 20_000;

const names = (list: string) => new Set(list.split(" "));
const PREFIXES = names("sudo time env nohup exec command timeout xargs do then else if while until ! { stdbuf nice");
const IDLE = names(
  "cd pushd popd export unset set source . echo printf true false : pwd date whoami clear exit done fi } for [ [[ test break $",
);
const READERS = names(
  "cat head tail less nl od xxd hexdump sed awk cut tr sort uniq wc ls tree stat file du diff cmp jq yq md5sum sha256sum readlink realpath basename dirname column",
);
const SEARCHERS = names("grep egrep fgrep rg ag ack find fd locate which whereis");
const WRITERS = names("rm mv cp ln touch mkdir rmdir chmod patch apply_patch tee truncate");
const GIT_READS = names("status diff log show blame branch ls-files ls-tree rev-parse cat-file reflog remote");
const GIT_WRITES = names("checkout switch restore reset stash apply revert clean merge rebase pull cherry-pick mv rm");
const INSTALLS =
  /^(?:\S+ -m )?(?:npm|pnpm|yarn|bun|pip3?|uv|poetry|conda|apt(?:-get)?|brew|gem|bundle|cargo|go|dotnet) (?:pip |mod )?(?:install|i|ci|add|remove|uninstall|update|upgrade|sync|get|tidy|restore|rebuild)\b/;
const FORMATS = /^(?!.* --check\b).*(?:(?<![-\w])(?:fmt|gofmt|format|black)\b| --(?:fix|write)\b)/;
const SCRIPT_WRITES = /\.write(?:_text|lines)?\(|writeFile(?:Sync)?\(/;
// Our own reports quote the failures that they are about.
const OWN_COMMAND = /^(?:npx )?attractor(?:flow)? |^node .*attractorflow.*cli\.js /;
// Clearing a cache or taking a copy changes nothing that a check depends on.
const HOUSEKEEPING = /^(?:mkdir |rm .*(?:cache|node_modules\/\.|\/tmp\/)|cp .* (?:\/tmp\/\S*|\S+\.(?:bak|orig))$)/;
const VERBOSITY = / (?:-- )?(?:-[vqs]+|--(?:verbose|quiet|no-color)|--(?:reporter|tb|color)[= ]\S+)(?= |;|$)/g;
const SCRATCH = /^\/dev\/|\.(?:log|out)$|^\/tmp\/.*\.(?:txt|json)$/;

const CHECKS = [
  [
    "test",
    /(?:\b|_|run)(?:tests?|specs?)(?:\b|_)|\b(?:pytest|vitest|jest|mocha|rspec|unittest|ctest|tox|phpunit|nextest|verify)\b/,
  ],
  ["lint", /lint|\b(?:ruff|flake8|mypy|pyright|clippy|vet|rubocop|biome|typecheck|checkstyle|check)\b/],
  ["build", /\b(?:build|compile|tsc|make|cmake|ninja|gcc|clang|javac|rustc|mvnw?|gradlew?|msbuild)\b|^(?:g\+\+|cc) /],
] as const;
// Their arguments are messages, names and addresses, in which "test" or "build" means nothing.
const NEVER_CHECKS = names("git gh curl wget kubectl psql sqlite3 ps kill pkill open");

export function describeCommand(source: string): Action {
  // Redacted first, because the words lose the quotes that show where a secret ends.
  const parts = parseShell(redact(source.slice(0, MAX_COMMAND))).map(describePipeline);
  const having = (role: Role) => parts.filter((part) => part.role === role);
  const runs = having("run");
  const kind = (["run", "edit", "search", "read"] as const).find((role) => having(role).length > 0) ?? "idle";
  const main = kind === "idle" ? parts : having(kind);
  const edits = having("edit").filter(({ text }) => !HOUSEKEEPING.test(text));
  const hasScript = /<<|\s-[ce]\s/.test(source);
  const changes =
    edits.length > 0 ||
    runs.some(({ text }) => FORMATS.test(text)) ||
    (hasScript && SCRIPT_WRITES.test(source.slice(0, MAX_COMMAND)));
  const label = main.map(({ text }) => text).join("; ") || source;
  const inline = hasScript && runs.every(({ text }) => /^\S+(?: -[ce]?(?: |$)|$)/.test(text));
  const file = edits.at(-1)?.file;
  return {
    kind: runs.length > 0 && runs.every(({ text }) => OWN_COMMAND.test(text)) ? "note" : kind,
    label,
    identity: hasScript || kind !== "run" ? source : label.replace(VERBOSITY, ""),
    check: inline ? undefined : checkOf(runs),
    inline,
    changes,
    installs: runs.some(({ text }) => INSTALLS.test(text)),
    file,
    edit: kind === "edit" ? replacement(edits.at(-1)?.text ?? "", source) : undefined,
    query: kind === "search" ? main[0]?.operand : undefined,
    waits: having("wait").length > 0,
    filtered: main.some(({ piped }) => piped),
  };
}

function describePipeline(pipeline: Pipeline) {
  const stages = pipeline.map(({ words }) => withoutPrefixes(words));
  const target = pipeline.at(-1)?.target;
  const roles = stages.map(roleOf);
  // `cat input | python solve.py` is about its second stage; `npm test | tail` about its first.
  const at = Math.max(
    0,
    roles.findIndex((role) => role === "run" || role === "edit" || (roles[0] === "idle" && role !== "idle")),
  );
  const words = stages[at] ?? [];
  const saves = target !== undefined && !SCRATCH.test(target) && roles[at] !== "run";
  return {
    role: saves ? "edit" : (roles[at] ?? "idle"),
    text: words.join(" ") + (saves ? ` > ${target}` : ""),
    file: saves ? target : words.at(-1),
    operand: words
      .slice(1)
      .find((word, i) => (words[0] === "find" ? /name$/.test(words[i] ?? "") : !/^-|^\d+$/.test(word))),
    piped: at < stages.length - 1 || target !== undefined,
  };
}

function withoutPrefixes(words: string[]): string[] {
  const start = words.findIndex((word) => !PREFIXES.has(word) && !/^(?:\w+=|-|\d+[smh]?$)/.test(word));
  if (start < 0) return [];
  const program = words[start] ?? "";
  return [program.replace(/^.*\bbin\//, ""), ...words.slice(start + 1)];
}

function roleOf([program = "", ...args]: string[]): Role {
  if (program === "sleep" || program === "wait") return "wait";
  if (!program || IDLE.has(program)) return "idle";
  if (/^(?:sed|perl)$/.test(program) && args.some((arg) => /^-[a-zA-Z0-9]{0,3}i|^--in-place/.test(arg))) return "edit";
  if (program === "tee" && SCRATCH.test(args.at(-1) ?? "")) return "read";
  if (WRITERS.has(program)) return "edit";
  if (READERS.has(program)) return "read";
  if (SEARCHERS.has(program)) return "search";
  if (program !== "git") return "run";
  const verb = args.find((arg, i) => !arg.startsWith("-") && !/^-[Cc]$/.test(args[i - 1] ?? "")) ?? "";
  if (verb === "grep") return "search";
  if (GIT_WRITES.has(verb)) return "edit";
  return GIT_READS.has(verb) ? "read" : "run";
}

function checkOf(runs: { text: string }[]): Action["check"] {
  const openings = runs
    .filter(({ text }) => !INSTALLS.test(text) && !/ --(?:help|version)\b/.test(text))
    .map(({ text }) => text.split(" ", 5))
    .filter(([program = ""]) => !NEVER_CHECKS.has(program))
    // `ruff check tests/` is a linter, whatever it is pointed at; `python tests/run.py` is a test.
    .map((words) => words.filter((word, i) => i < 2 || !word.includes("/")).join(" "));
  return CHECKS.find(([, pattern]) => openings.some((opening) => pattern.test(opening)))?.[0];
}

/** The text before and after a `sed -i s/a/b/`, or the whole command for any other edit. */
function replacement(text: string, source: string): Action["edit"] {
  const [, , before, after] = /^sed .{0,40}?s([/|#])(.{0,400}?)\1(.{0,400}?)\1g? /.exec(text) ?? [];
  return after === undefined ? { before: "", after: source } : { before: before ?? "", after };
}
