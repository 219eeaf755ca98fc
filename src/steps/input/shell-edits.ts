// The edits that a shell command makes, as far as its text shows them.
import { isByproduct, looksLikeFile } from "../paths";
import { type RawEdit, readPatch } from "./edits";
import type { SimpleCommand } from "./shell";

const IN_PLACE = /^-[a-zA-Z0-9]{0,3}i|^--in-place/;
const SUBSTITUTION = /(?:^|[;\d/$\s{])s([/|#@])((?:\\.|(?!\1).){0,2000})\1((?:\\.|(?!\1).){0,2000})\1/s;
const SCRIPT_WRITES = /\.write(?:_text|lines)?\(|writeFile(?:Sync)?\(|WriteAllText\(/;
const GIT_RESTORES = /^(?:checkout|restore|reset|stash|revert|clean|switch|merge|rebase|pull|cherry-pick)$/;

const operands = (args: string[]) => args.filter((arg) => !arg.startsWith("-"));

/**
 * Undefined if the command writes no file. `piped` is the text that reaches it from earlier in its pipeline, and
 * `words` are its own, without prefixes such as `sudo`.
 */
export function shellEdits(words: string[], { input }: SimpleCommand, piped: string): RawEdit[] | undefined {
  const [name = "", ...args] = words;
  const program = name.toLowerCase();
  const paths = operands(args);
  const text = input ?? piped;
  if (program === "git") return gitEdits(args, text);
  if (/^(?:sed|perl)$/.test(program) && args.some((arg) => IN_PLACE.test(arg))) return inPlaceEdits(paths);
  if (/^(?:apply_?patch|patch)$/.test(program)) return readPatch(text || (paths[0] ?? ""));
  if (/^(?:rm|rmdir|unlink|remove-item|del)$/.test(program))
    return paths.map((path) => ({ path, operation: "delete" }));
  if (/^(?:mv|move-item|rename-item)$/.test(program)) return moves(paths);
  if (/^(?:cp|copy-item|ln|truncate)$/.test(program)) return [{ path: paths.at(-1) ?? "", operation: "restore" }];
  if (/^(?:touch|mkdir|chmod|new-item)$/.test(program)) return [];
  if (/^(?:tee|set-content|add-content|out-file)$/.test(program)) {
    const [path = "", value] = paths;
    const partly = args.includes("-a") || program === "add-content" || text.includes("-replace");
    const [, before, after = value ?? text] = /-replace ([^,]*),\s?(.*)/.exec(text) ?? [];
    return isByproduct(path) ? undefined : [{ path, operation: partly ? "change" : "write", before, after }];
  }
  return undefined;
}

function gitEdits(args: string[], text: string): RawEdit[] | undefined {
  const [verb = "", ...paths] = operands(withoutGitOptions(args));
  if (verb === "rm") return args.includes("--cached") ? [] : paths.map((path) => ({ path, operation: "delete" }));
  if (verb === "mv") return moves(paths);
  if (verb === "apply") return text ? readPatch(text) : [{ path: ".", operation: "restore" }];
  if (!GIT_RESTORES.test(verb) || /^(?:list|show|drop)$/.test(paths[0] ?? "")) return undefined;
  const onlyBookkeeping = args.some((arg) => /^(?:-[bBc]|--staged|--soft)$/.test(arg));
  if (onlyBookkeeping || (verb === "reset" && !args.includes("--hard"))) return [];
  const files = /^(?:checkout|restore)$/.test(verb) ? paths.filter(looksLikeFile) : [];
  return (files.length > 0 ? files : ["."]).map((path) => ({ path, operation: "restore" }));
}

/** Git's arguments from its subcommand on. */
export function withoutGitOptions(args: string[]): string[] {
  const verb = args.findIndex((arg, i) => !arg.startsWith("-") && !/^-[Cc]$/.test(args[i - 1] ?? ""));
  return verb < 0 ? [] : args.slice(verb);
}

function moves(paths: string[]): RawEdit[] {
  const movedTo = paths.at(-1) ?? "";
  const sources = paths.slice(0, -1).map((path): RawEdit => ({ path, operation: "delete", movedTo }));
  return [...sources, { path: movedTo, operation: "restore" }];
}

function inPlaceEdits([script = "", ...rest]: string[]): RawEdit[] {
  const files = rest.filter(looksLikeFile);
  const [, , pattern, replacement] = SUBSTITUTION.exec(script) ?? [];
  const literal = (text: string) => text.replaceAll("\\n", "\n").replace(/\\(\W)/g, "$1");
  // A deletion names the first line of what it takes out; an insertion holds the new text.
  const deleted = /^\/((?:\\.|[^/]){1,400})\/.*d$/.exec(script)?.[1];
  const before = literal(pattern ?? deleted ?? "");
  const after = deleted ? "" : literal(replacement ?? script.replace(/^[^\\]{0,80}?[aic]\\/, ""));
  return (files.length > 0 ? files : rest.slice(-1)).map((path) => ({ path, operation: "change", before, after }));
}

/** For a program written out in the command. It names its files as strings, and the text that it swaps too. */
export function scriptEdits(script: string): RawEdit[] {
  if (!SCRIPT_WRITES.test(script)) return [];
  const path = /(?:Path|open|File(?:Sync)?|Text|\b(?:path|file|p)\w* ?=) ?\(?["']([^\s"']+\.\w{1,7})["']/.exec(
    script,
  )?.[1];
  const [before, after = script] = [...script.matchAll(/('''|""")([\s\S]*?)\1/g)].map(([, , text]) => text);
  return [{ path: path ?? ".", operation: "change", before: after === script ? "" : before, after }];
}
