// The files, folders and names that narrow a check. Only hashes are kept, since any argument may be a secret.
import { hash } from "../../text/text";
import { baseName, looksLikeFile, resolvePath } from "../paths";

export interface Target {
  isPath: boolean;
  /** Its own hash, and then those of its beginnings: a path's folders, or the first words of a name. */
  hashes: number[];
}

const SELECTS =
  /^(?:-[tkgp]|-run|-skip|-tags|--(?:workspace|prefix|project|manifest-path|dir|cwd|filter|grep|testNamePattern|package|ignore|deselect|exclude|skip|testPathIgnorePatterns))$/;
/** Their values say how to run, and not what. */
const SETS = /^(?:-o|-c|-W|--(?:config|out\w*|reporter|tb|format|color))$/;
/** Words that ask for everything, or for one run in place of a watch; and values of options. */
const NO_TARGET =
  /^(?:run|test|check|ci|all|discover|\.|\.\.\.|(?:tests?|spec|src)|\d+[sm]?|verbose|dot|short|true|false|auto)$/;
const MAX_TARGETS = 8;
const MAX_BEGINNINGS = 8;

export function targetsOf(args: string[], folder: string): Target[] {
  const words = args.flatMap((arg, i) => {
    if (!arg.startsWith("-")) return SETS.test(args[i - 1] ?? "") ? [] : arg;
    const [flag = "", value] = arg.split("=", 2);
    return value !== undefined && SELECTS.test(flag) ? value : [];
  });
  return [...new Set(words)]
    .filter((word) => !NO_TARGET.test(word.replace(/^\.\/|\/$/g, "")))
    .sort()
    .slice(0, MAX_TARGETS)
    .map((word) => targetOf(word.slice(0, 300), folder));
}

function targetOf(word: string, folder: string): Target {
  const isPath = /^\S*(?:\/|::)/.test(word) || looksLikeFile(word);
  const text = isPath ? resolvePath(folder, word.replace(/\/\.\.\.$/, "")) : word.replace(/^\^|\$$/g, "");
  const ends = [...text.matchAll(isPath ? /\/|::/g : /[_ .]|(?<=[a-z])[A-Z]/g)].map(({ index }) => index);
  const beginnings = ends.slice(-MAX_BEGINNINGS).map((end) => text.slice(0, end));
  // Many runners select a file by a part of its name.
  const name = isPath ? baseName(text).split(".", 1) : [];
  return { isPath, hashes: [text, ...beginnings, ...name].map(hash) };
}

const holds = ({ hashes: [own = 0] }: Target, inner: Target) => inner.hashes.includes(own);

/** Whether the two name something in common, as a file and a part of its name do. */
export const meet = (ours: Target[], theirs: Target[]): boolean =>
  ours.some((one) => theirs.some((other) => holds(one, other) || holds(other, one)));

/** Whether `wide` selects all that `narrow` does. More paths select more, and more names less. */
export function covers(wide: Target[], narrow: Target[]): boolean {
  const [paths, innerPaths] = [wide.filter(({ isPath }) => isPath), narrow.filter(({ isPath }) => isPath)];
  const hasPaths = innerPaths.length > 0 && innerPaths.every((inner) => paths.some((path) => holds(path, inner)));
  const hasNames = wide.every((name) => name.isPath || narrow.some((inner) => holds(name, inner)));
  return (paths.length === 0 || hasPaths) && hasNames;
}
