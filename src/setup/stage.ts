// The copy of the plugin that the client runs. It depends on nothing but Node, and has no package for npm to install.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { version } from "../../package.json";
import { makePrivateDir, PRIVATE_FILE, readText } from "../files/files";
import { packageDir } from "../files/paths";
import { replaceFile } from "../files/replace";
import { NAME, stageDir } from "./installation";
import { launchers, nodeArguments } from "./launcher";

const COPIED = ["dist/**", "sessions/*", ".claude/CLAUDE.md", ".claude/{agents,commands,skills}/**", "LICENSE"];
const MANIFEST = ".claude-plugin/plugin.json";
const MARKETPLACE = ".claude-plugin/marketplace.json";
const HOOKS = "hooks/hooks.json";
const MCP = ".mcp.json";

export interface HookScript {
  command: string;
  args: string[];
}
export type HookTable = Record<string, { hooks: HookScript[] }[]>;

const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"));
const asJson = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;

export const readHooks = (root: string): HookTable => readJson(root, HOOKS).hooks;
export const isStaged = (): boolean => !!readText(join(stageDir(), MARKETPLACE))?.includes(NAME);
export const stagedWithMcp = (): boolean => existsSync(join(stageDir(), MCP));

const stagedNames = (ignore: string) => globSync("**", { cwd: stageDir(), dot: true, ignore });

function packageFiles(): [name: string, contents: Buffer][] {
  const names = globSync(COPIED, { cwd: packageDir(), ignore: ["dist/types/**"] }).sort();
  return names.map((name) => [name, readFileSync(join(packageDir(), name))]);
}

/** This package's files that the stage lacks, or has in another version. */
export const staleFiles = (): string[] =>
  packageFiles().flatMap(([name, contents]) => {
    const staged = join(stageDir(), name);
    return existsSync(staged) && contents.equals(readFileSync(staged)) ? [] : [name];
  });

/** Works from the stage itself too, which is how an installation is repaired once the package has gone. */
export function stage(node: string, withMcp: boolean): void {
  if (!isStaged() && stagedNames("**/*.draft").length > 0) {
    throw new Error(`${stageDir()} holds files that are not ours; move them, or set ATTRACTORFLOW_HOME elsewhere`);
  }
  const hooks = readHooks(packageDir());
  for (const script of Object.values(hooks).flatMap((groups) => groups.flatMap((group) => group.hooks))) {
    Object.assign(script, { command: node, args: nodeArguments(basename(script.args.at(-1) ?? "")) });
  }
  const manifest = readJson(packageDir(), MANIFEST);
  const { description, author } = manifest;
  const marketplace = { name: NAME, description, owner: author, plugins: [{ name: NAME, source: "./", description }] };
  const files = new Map<string, string | Buffer>([
    // First, so that an interrupted stage is still known to be ours.
    [MARKETPLACE, asJson(marketplace)],
    ...packageFiles(),
    // A package.json further up could declare our bundles to be ES modules.
    ["dist/package.json", asJson({ type: "commonjs" })],
    ...Object.entries(launchers(node)),
    [HOOKS, asJson({ hooks })],
  ]);
  // The server's name is short because it is part of each tool's, which may have 64 characters.
  const mcpServers = { mcp: { command: node, args: [...nodeArguments("cli.js"), "mcp"] } };
  if (withMcp) files.set(MCP, asJson({ mcpServers }));
  // The client takes a plugin with the same version for the same plugin.
  const digest = createHash("sha256");
  for (const name of [...files.keys()].sort()) digest.update(files.get(name) ?? "");
  files.set(MANIFEST, asJson({ ...manifest, version: `${version}+${digest.digest("hex").slice(0, 8)}` }));

  // File by file, and no bundle is removed: a running session goes on calling the hooks that it started with.
  for (const [name, contents] of files) {
    makePrivateDir(dirname(join(stageDir(), name)));
    replaceFile(join(stageDir(), name), contents, name.startsWith("bin/") ? 0o700 : PRIVATE_FILE);
  }
  for (const name of stagedNames("dist/*.js")) {
    if (!files.has(name)) rmSync(join(stageDir(), name));
  }
}
