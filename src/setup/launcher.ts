// How the staged program is started when neither Node nor the user's variables can be counted on.
import { homedir } from "node:os";
import { join } from "node:path";
import which from "which";
import { cacheDir, storeDir } from "../files/paths";
import { followLinks } from "./files";
import { stageDir } from "./installation";
import { shellPath } from "./shell";

/** Folders that are on the PATH for one shell or one npm command only. */
const PASSING = /multishell|node_modules|yarn--|xfs-/;
const LOCATIONS = "dist/locations.js";

export const lastingOnPath = (program: string): string[] =>
  (which.sync(program, { all: true, nothrow: true }) ?? []).filter((path) => !PASSING.test(path));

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

/** Node's arguments for one of the staged bundles. */
export const nodeArguments = (bundle: string): string[] => [
  ...(locations().length > 0 ? ["--require", join(stageDir(), LOCATIONS)] : []),
  join(stageDir(), "dist", bundle),
];

/** By their paths in the stage. With its Node gone, `attractor` tries any other, so that `doctor` can still speak. */
export function launchers(node: string): Record<string, string> {
  const args = nodeArguments("cli.js");
  const forCmd = (path: string) => `"${path.replaceAll("%", "%%")}"`;
  return {
    [LOCATIONS]: locations()
      .map(([variable, folder]) => `process.env.${variable} ||= ${JSON.stringify(folder)};\n`)
      .join(""),
    "bin/attractor": [
      "#!/bin/sh",
      `node=${shellPath(node)}`,
      '[ -x "$node" ] || node=node',
      `exec "$node" ${args.map(shellPath).join(" ")} "$@"\n`,
    ].join("\n"),
    ...(process.platform === "win32" && {
      "bin/attractor.cmd": `@chcp 65001 >nul\r\n@${[node, ...args].map(forCmd).join(" ")} %*\r\n`,
    }),
  };
}
