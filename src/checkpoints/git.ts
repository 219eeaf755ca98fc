// Runs git, on the user's repository or on our own. File names need not be UTF-8, so paths travel as bytes.
import { execFile } from "node:child_process";
import { errorCode } from "../files/files";
import { oneLine } from "../text/text";

/** One character for each byte. */
export type Bytes = string;

export const asText = (bytes: Bytes): string => Buffer.from(bytes, "latin1").toString();
export const asBytes = (text: string): Bytes => Buffer.from(text).toString("latin1");
export const onDisk = (root: string, path: Bytes): Buffer => Buffer.from(`${asBytes(root)}/${path}`, "latin1");

/** The folder that holds `path`; "" for the root. */
export const parentOf = (path: Bytes): Bytes => path.slice(0, Math.max(0, path.lastIndexOf("/")));

export const splitPaths = (output: Bytes): Bytes[] => output.split("\0").slice(0, -1);
export const joinPaths = (paths: Bytes[]): Bytes => paths.map((path) => `${path}\0`).join("");

export type Git = (args: string[], input?: Bytes) => Promise<Bytes>;

/** The variables that say where the user's settings are. The rest could point git at another repository. */
const KEPT = /^GIT_(?:CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM)|CEILING_DIRECTORIES)$/;

const inherited = () =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^GIT_/i.test(name) || KEPT.test(name)));

function gitIn(
  cwd: string,
  settings: string[],
  variables: Record<string, string | undefined>,
  signal?: AbortSignal,
): Git {
  const env = { ...inherited(), LC_ALL: "C", ...variables };
  const options = { cwd, env, signal, encoding: "latin1", maxBuffer: 2 ** 28, windowsHide: true } as const;
  return (args, input = "") =>
    new Promise((resolve, reject) => {
      const flags = settings.flatMap((setting) => ["-c", setting]);
      const child = execFile("git", [...flags, ...args], options, (error, stdout, stderr) => {
        if (!error) return resolve(stdout);
        const reason = errorCode(error) === "ENOENT" ? "it is not installed" : asText(stderr) || error.message;
        reject(Object.assign(new Error(`git failed: ${oneLine(reason, 240)}`), { code: error.code }));
      });
      child.stdin?.on("error", () => {}).end(input, "latin1");
    });
}

/** For questions only. It honours the user's ignore rules, but starts none of their programs and takes no lock. */
export const theirGit = (folder: string, signal?: AbortSignal): Git =>
  gitIn(folder, ["core.fsmonitor=false"], { GIT_OPTIONAL_LOCKS: "0" }, signal);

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
    `core.protectNTFS=${process.platform === "win32"}`,
  ];
  const variables = {
    GIT_DIR: gitDir,
    GIT_WORK_TREE: root,
    GIT_INDEX_FILE: index,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_GLOBAL: undefined,
    HOME: gitDir,
    XDG_CONFIG_HOME: gitDir,
  };
  return gitIn(root ?? gitDir, settings, variables, signal);
}
