// A folder that holds a copy of the plugin. It lists what we wrote there, and nothing else is replaced or deleted.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { makePrivateDir, PRIVATE_FILE, readText } from "../files/files";
import { contains } from "../files/folders";
import { removeFiles } from "../files/own-files";
import { replaceFile } from "../files/replace";
import { LOCATIONS } from "./launcher";

export type Files = Map<string, string | Buffer>;

const LIST = ".attractorflow-files";
const DRAFT = /\.\d+(?:-\w+)?\.draft$/;
/** What hooks/launch.sh writes beside itself. */
export const LAUNCH_NOTES = ["hooks/.node", "hooks/.told-of-node", "hooks/.flags", "hooks/.calls", "hooks/.patching"];

/** What release 0.1.0 staged, without a list. */
const UNLISTED = [
  ".claude-plugin/{plugin,marketplace}.json",
  ".claude/{CLAUDE.md,commands/{attractor-status,phase-portrait}.md,skills/reading-regimes/SKILL.md}",
  ".claude/agents/{attractor-orchestrator,convergence-agent,explorer-agent}.md",
  "dist/{checkpoints,cli,dynamics,embedding,hooks,library,mcp,memory,monitor,views}-*.{js,v8}",
  "dist/{cli.js,cli.*.v8,index.js,locations.js,package.json,page.css,page.js,worker.mjs}",
  "sessions/[1-7]-*.jsonl",
  "{.mcp.json,LICENSE,bin/attractor,bin/attractor.cmd,hooks/hooks.json}",
];

const find = (cwd: string, patterns: string[]) =>
  globSync(patterns, { cwd, dot: true, ignore: [".git", ".git/**"], followSymbolicLinks: false });

/** The names of our files in `folder`; none if it holds no copy of ours. */
export function ownNames(folder: string): string[] {
  const list = readText(join(folder, LIST));
  if (list !== undefined) return list.split(/\r?\n/).filter((name) => name && contains(folder, join(folder, name)));
  const isOldStage =
    existsSync(join(folder, LOCATIONS)) &&
    readText(join(folder, ".claude-plugin/marketplace.json"))?.includes('"attractorflow"');
  return isOldStage ? find(folder, UNLISTED) : [];
}

function ownDrafts(folder: string, own: string[]): string[] {
  const originals = [LIST, ...own];
  return find(folder, ["**/*.draft"]).filter((name) => originals.includes(name.replace(DRAFT, "")));
}

/** Files that are in the way: any at all in a folder that is new to us, and otherwise those with one of our names. */
export function obstacles(folder: string, files: Files): string[] {
  const own = ownNames(folder);
  if (own.length > 0) return [...files.keys()].filter((name) => !own.includes(name) && existsSync(join(folder, name)));
  const drafts = ownDrafts(folder, [...files.keys()]);
  return find(folder, ["**"]).filter((name) => !drafts.includes(name));
}

/** File by file, so that a running session finds each whole. Earlier files of ours go, unless they match `kept`. */
export function writePluginFolder(folder: string, files: Files, kept?: RegExp): void {
  const write = (name: string, contents: string | Buffer) => {
    makePrivateDir(dirname(join(folder, name)));
    replaceFile(join(folder, name), contents, name.startsWith("bin/") ? 0o700 : PRIVATE_FILE);
  };
  const writeList = (names: string[]) => write(LIST, `${names.toSorted().join("\n")}\n`);
  const all = [...new Set([...ownNames(folder), ...files.keys()])];
  const retired = all.filter((name) => !files.has(name) && !kept?.test(name));

  // First, so that what an interrupted run leaves is still known to be ours.
  writeList(all);
  for (const [name, contents] of files) write(name, contents);
  remove(folder, [...retired, ...ownDrafts(folder, all)]);
  writeList(all.filter((name) => !retired.includes(name)));
}

export function removePluginFolder(folder: string): void {
  const own = ownNames(folder);
  if (own.length > 0) remove(folder, [...own, ...ownDrafts(folder, own), ...LAUNCH_NOTES, LIST]);
}

const remove = (folder: string, names: string[]) =>
  removeFiles(
    names.map((name) => join(folder, name)),
    folder,
  );
