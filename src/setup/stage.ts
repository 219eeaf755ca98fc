// The copy of the program that `install` puts in the store, and that clients run. It depends on nothing but Node.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { asJson, packageFiles, pluginFiles } from "./claude-code/plugin";
import { stageDir } from "./installation";
import { launch, launchers, type Role } from "./launcher";
import { copyNode } from "./node-copy";
import { obstacles, ownNames, writePluginFolder } from "./plugin-folder";

const MCP = ".mcp.json";
/** A running session goes on calling the hooks that it started with. */
const BUNDLE = /^dist\/.*\.js$/;

export const isStaged = (): boolean => ownNames(stageDir()).length > 0;
export const stagedWithMcp = (): boolean => ownNames(stageDir()).includes(MCP);

/** This package's files that the copy in `root` lacks, or has in another version. */
export const staleFiles = (root: string): string[] =>
  packageFiles().flatMap(([name, contents]) => {
    // Each copy renews its own bytecode.
    if (name.endsWith(".v8")) return [];
    const copy = join(root, name);
    return existsSync(copy) && contents.equals(readFileSync(copy)) ? [] : [name];
  });

/** Works from the stage itself too, which is how an installation is repaired once the package has gone. */
export function stage(node: string, withMcp: boolean): void {
  const start = (bundle: string, role: Role, ...args: string[]) =>
    launch(stageDir(), role, join(stageDir(), "dist", bundle), ...args);
  const extra = Object.entries(launchers(node));
  // The server's name is short because it is part of each tool's, which may have 64 characters.
  if (withMcp) extra.push([MCP, asJson({ mcpServers: { mcp: start("cli.js", "command", "mcp") } })]);
  const files = pluginFiles(start, extra);
  const [obstacle] = obstacles(stageDir(), files);
  if (obstacle) {
    throw new Error(
      `${stageDir()} holds files that are not ours, such as ${obstacle}; move them, or set ATTRACTORFLOW_HOME elsewhere`,
    );
  }
  copyNode();
  writePluginFolder(stageDir(), files, BUNDLE);
}
