// How the staged program is started when neither Node nor the user's variables can be counted on.
import { homedir } from "node:os";
import { join } from "node:path";
import { cacheDir, storeDir } from "../files/paths";
import { findPrograms } from "../files/programs";
import { stageDir } from "./installation";
import { followLinks } from "./links";
import { nodeCopy } from "./node-copy";
import { shellPath, windowsCommand } from "./shell";

/** Folders that are on the PATH for one shell or one npm command only. */
const PASSING = /multishell|node_modules|yarn--|xfs-/;
export const LAUNCH_SCRIPT = "hooks/launch.sh";
/** Only a stage has this file. */
export const LOCATIONS = "dist/locations.js";

/** What to do if there is no Node, and when none is needed; see hooks/launch.sh and hooks/gate.sh. */
export type Role = "command" | "hook" | "step" | "silent-hook" | "after-call" | "after-failure" | "before-patch";

export interface Invocation {
  command: string;
  args: string[];
}

export const lastingOnPath = (program: string): string[] => findPrograms(program).filter((path) => !PASSING.test(path));

/** This Node, by its name on the PATH if it has one: /opt/homebrew/bin/node outlives the version that it points to. */
export const lastingNode = (): string =>
  lastingOnPath("node").find((path) => followLinks(path) === process.execPath) ?? process.execPath;

/** A client that starts from a desktop icon has none of the shell's variables, so unusual places are remembered. */
function locations(): [variable: string, folder: string][] {
  const all: [string, string, string][] = [
    ["ATTRACTORFLOW_HOME", storeDir(), join(homedir(), ".attractorflow")],
    ["ATTRACTORFLOW_CACHE", cacheDir(), join(storeDir(), "cache")],
  ];
  return all.flatMap(([variable, folder, usual]) => (folder === usual ? [] : [[variable, folder]]));
}

/** Starts Node with `args`, for the plugin in `root`. */
export function launch(root: string, role: Role, ...args: string[]): Invocation {
  if (process.platform !== "win32") return { command: "/bin/sh", args: [join(root, LAUNCH_SCRIPT), role, ...args] };
  if (root !== stageDir()) return { command: process.execPath, args };
  return {
    command: nodeCopy(),
    args: [...(locations().length > 0 ? ["--require", join(root, LOCATIONS)] : []), ...args],
  };
}

/** One line for a client's shell. With `exec`, the hook's parent is the client. */
export function hookCommand(root: string, role: Role, bundle: string): string {
  if (process.platform === "win32") return windowsCommand(join(root, "hooks", "start"), bundle);
  return `exec /bin/sh ${shellPath(join(root, LAUNCH_SCRIPT))} ${role} ${shellPath(join(root, "dist", bundle))}`;
}

/** By their paths in the stage. */
export function launchers(node: string): Record<string, string> {
  const cli = join(stageDir(), "dist", "cli.js");
  const lines = (texts: string[]) => texts.map((text) => `${text}\n`).join("");
  return {
    [LOCATIONS]: lines(locations().map(([name, folder]) => `process.env.${name} ||= ${JSON.stringify(folder)};`)),
    "hooks/installed.sh": lines([
      `node=${shellPath(node)}`,
      ...locations().map(([name, folder]) => `[ -n "$${name}" ] || export ${name}=${shellPath(folder)}`),
    ]),
    "bin/attractor": lines([
      "#!/bin/sh",
      `exec /bin/sh ${shellPath(join(stageDir(), LAUNCH_SCRIPT))} command ${shellPath(cli)} "$@"`,
    ]),
    ...(process.platform === "win32" && batchFiles(node, cli)),
  };
}

function batchFiles(node: string, cli: string): Record<string, string> {
  const quoted = (...words: string[]) => words.map((word) => `"${word.replaceAll("%", "%%")}"`).join(" ");
  const lines = (...texts: string[]) => ["chcp 65001 >nul", ...texts].map((text) => `@${text}\r\n`).join("");
  const { command, args } = launch(stageDir(), "command");
  return {
    // The command prefers the user's Node, since it could not replace or delete the copy while running on it.
    "bin/attractor.cmd": lines(
      "setlocal",
      `set ${quoted(`ATTRACTORFLOW_NODE=${node}`)}`,
      `if not exist "%ATTRACTORFLOW_NODE%" set ${quoted(`ATTRACTORFLOW_NODE=${command}`)}`,
      `"%ATTRACTORFLOW_NODE%" ${quoted(...args, cli)} %*`,
    ),
    "hooks/start.cmd": lines(`${quoted(command, ...args)} "%~dp0..\\dist\\%1"`),
  };
}
