// The files of the built plugin, which is its own marketplace. It has no package.json, so the client does not run npm.
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { version } from "../../../package.json";
import { packageDir } from "../../files/paths";
import { NAME } from "../installation";
import { LOCATIONS, type Role } from "../launcher";
import { type Files, ownNames } from "../plugin-folder";

const COPIED = [
  "dist/**",
  "hooks/*.sh",
  "sessions/*",
  ".claude/CLAUDE.md",
  ".claude/{agents,commands,skills}/**",
  "LICENSE",
];
const MANIFEST = ".claude-plugin/plugin.json";
const HOOKS = "hooks/hooks.json";

/** The user sees what a `hook` or `step` says. At other events, a blocking hook must be silent. */
const ROLES: Record<string, Role> = {
  SessionStart: "hook",
  UserPromptSubmit: "step",
  PostToolUseFailure: "after-failure",
  PostToolBatch: "step",
  Stop: "hook",
};

interface Start {
  command: string;
  args?: string[];
}
type Hook = Start & { async?: boolean };
type HookTable = Record<string, { hooks: Hook[] }[]>;

const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"));
export const asJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

const readHooks = (root: string): HookTable => readJson(root, HOOKS).hooks;

/** The name in dist/ that a hook runs, in any of the forms that we write. */
const bundleOf = ({ command, args }: Hook): string => /[\w-]+\.js(?="?$)/.exec(args?.at(-1) ?? command)?.[0] ?? "";

/** What the plugin in `root` runs at one event, or at any. */
export const hookBundles = (root: string, event?: string): string[] =>
  Object.entries(readHooks(root))
    .filter(([name]) => name === (event ?? name))
    .flatMap(([, groups]) => groups.flatMap(({ hooks }) => hooks.map(bundleOf)));

/** Whether `root` holds what `npm run release` writes. */
export const isRelease = (root: string): boolean => ownNames(root).length > 0 && !existsSync(join(root, LOCATIONS));

export function packageFiles(patterns = COPIED): [name: string, contents: Buffer][] {
  const names = globSync(patterns, { cwd: packageDir(), ignore: ["dist/types/**", "hooks/installed.sh"] }).sort();
  return names.map((name) => [name, readFileSync(join(packageDir(), name))]);
}

const roleOf = (event: string, { async }: Hook): Role => (async ? "after-call" : (ROLES[event] ?? "silent-hook"));

/** `start` says how a hook's bundle is run. */
export function pluginFiles(start: (bundle: string, role: Role) => Start, extra: [string, string | Buffer][]): Files {
  const hooks = readHooks(packageDir());
  for (const [event, groups] of Object.entries(hooks)) {
    for (const hook of groups.flatMap((group) => group.hooks)) {
      Object.assign(hook, { args: undefined }, start(bundleOf(hook), roleOf(event, hook)));
    }
  }
  const manifest = readJson(packageDir(), MANIFEST);
  const { description, author } = manifest;
  // Every copy has the same two names, so that the client loads only one of them.
  const marketplace = { name: NAME, description, owner: author, plugins: [{ name: NAME, source: "./", description }] };
  const files: Files = new Map<string, string | Buffer>([
    [".claude-plugin/marketplace.json", asJson(marketplace)],
    ...packageFiles(),
    // A package.json further up could declare our bundles to be ES modules.
    ["dist/package.json", asJson({ type: "commonjs" })],
    ...extra,
    [HOOKS, asJson({ hooks })],
  ]);
  // The client takes a plugin with the same version for the same plugin.
  const digest = createHash("sha256");
  for (const name of [...files.keys()].sort()) digest.update(files.get(name) ?? "");
  return files.set(MANIFEST, asJson({ ...manifest, version: `${version}+${digest.digest("hex").slice(0, 8)}` }));
}
