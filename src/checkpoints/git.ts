// Runs git, on the user's repository or on our own. File names need not be UTF-8, so paths travel as bytes.
import { execFile } from "node:child_process";
import { findPrograms } from "../files/programs";
import { oneLine } from "../text/text";

/** One character for each byte. */
export type Bytes = string;

export const asText = (bytes: Bytes): string => Buffer.from(bytes, "latin1").toString();
export const asBytes = (text: string): Bytes => Buffer.from(text).toString("latin1");

/** Most paths are ASCII, and a buffer for each of them slows a large tree down. */
export const onDisk = (root: string, path: Bytes): string | Buffer =>
  /[\x80-\xff]/.test(path) ? Buffer.from(`${asBytes(root)}/${path}`, "latin1") : `${root}/${path}`;

/** The folder that holds `path`; "" for the root. */
export const parentOf = (path: Bytes): Bytes => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/** The folders above `path`, outermost first. */
export const ancestorsOf = (path: Bytes): Bytes[] =>
  path.includes("/") ? [...ancestorsOf(parentOf(path)), parentOf(path)] : [];

export const splitPaths = (output: Bytes): Bytes[] => output.split("\0").slice(0, -1);
export const joinPaths = (paths: Bytes[]): Bytes => paths.map((path) => `${path}\0`).join("");

export type Git = (args: string[], input?: Bytes) => Promise<Bytes>;

function findGit(): string {
  // Without the extension, Windows could find a git.cmd, which only a shell can run.
  const [git] = findPrograms(process.platform === "win32" ? "git.exe" : "git");
  if (!git) throw new Error("git failed: it is not installed");
  return git;
}

/** The variables that hold the user's settings, such as safe.directory. The rest could point git at another repository. */
const SETTINGS_VARIABLE = /^GIT_(?:CONFIG_\w+|CEILING_DIRECTORIES|DISCOVERY_ACROSS_FILESYSTEM)$/i;

const variablesNamed = (wanted: (name: string) => boolean) =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => wanted(name)));

function gitIn(
  cwd: string,
  settings: string[],
  variables: Record<string, string | undefined>,
  signal?: AbortSignal,
): Git {
  const env = { ...variablesNamed((name) => !/^GIT_/i.test(name)), LC_ALL: "C", ...variables };
  const options = { cwd, env, signal, encoding: "latin1", maxBuffer: 2 ** 28, windowsHide: true } as const;
  return (args, input = "") =>
    new Promise((resolve, reject) => {
      const flags = settings.flatMap((setting) => ["-c", setting]);
      const child = execFile(findGit(), [...flags, ...args], options, (error, stdout, stderr) => {
        if (!error) return resolve(stdout);
        const reason = oneLine(asText(stderr) || error.message, 240);
        const fail = () => reject(Object.assign(new Error(`git failed: ${reason}`), { code: error.code }));
        // An aborted git may still be writing what the caller is about to clear away.
        if (child.pid && child.exitCode === null && child.signalCode === null) child.once("exit", fail);
        else fail();
      });
      child.stdin?.on("error", () => {}).end(input, "latin1");
    });
}

/**
 * For questions only. It honours the user's ignore rules, but starts none of their programs and takes no lock.
 * `gitDir` stands in for a .git that is gone.
 */
export function theirGit(folder: string, { signal, gitDir }: { signal?: AbortSignal; gitDir?: string } = {}): Git {
  const variables = {
    ...variablesNamed((name) => SETTINGS_VARIABLE.test(name)),
    ...(gitDir && { GIT_DIR: gitDir, GIT_WORK_TREE: folder }),
    GIT_OPTIONAL_LOCKS: "0",
  };
  return gitIn(folder, ["core.fsmonitor=false"], variables, signal);
}

/** Reads none of the user's settings. Without `root` it has no work tree. */
export function ownGit(
  gitDir: string,
  { root, index, signal }: { root?: string; index?: string; signal?: AbortSignal },
): Git {
  const settings = [
    "user.name=AttractorFlow",
    "user.email=attractorflow@localhost",
    "core.logAllRefUpdates=false",
    "core.longpaths=true",
    // Git would put a larger file in a pack, which pruning does not free.
    "core.bigFileThreshold=1024g",
    `core.protectNTFS=${process.platform === "win32"}`,
  ];
  const variables = {
    GIT_DIR: gitDir,
    GIT_WORK_TREE: root,
    GIT_INDEX_FILE: index,
    GIT_CONFIG_NOSYSTEM: "1",
    HOME: gitDir,
    XDG_CONFIG_HOME: gitDir,
  };
  return gitIn(root ?? gitDir, settings, variables, signal);
}
