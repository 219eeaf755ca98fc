// Fetches each part's files. The caller verifies them, and gives up on a download that stalls.
import { createWriteStream } from "node:fs";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { extract } from "tar";
import { x } from "tinyexec";
import { EnvHttpProxyAgent, fetch } from "undici";
import { errorCode, makePrivateDir, PRIVATE_FILE } from "../files/files";
import { messageOf } from "../text/text";
import { bytesIn, MODEL, REVISION, RUNTIME_VERSION, WEIGHT_FILES, weightsPart } from "./parts";

export interface Source {
  /** What the user can do when this source fails. */
  advice: string;
  /** About how many bytes will arrive. */
  total: number;
  received(job: Job): number;
  download(job: Job): Promise<void>;
}

export interface Job {
  /** Where the part's files go. */
  into: string;
  /** For anything else. */
  scratch: string;
  signal: AbortSignal;
}

export const hub: Source = {
  advice: "Check the connection, or set HF_ENDPOINT to a mirror of huggingface.co",
  total: weightsPart().bytes,
  received: ({ into }) => bytesIn(into),
  async download({ into, signal }) {
    const endpoint = (process.env.HF_ENDPOINT?.trim() || "https://huggingface.co").replace(/\/+$/, "");
    // Node's own fetch ignores HTTPS_PROXY.
    const dispatcher = new EnvHttpProxyAgent({ connect: { timeout: 5000 } });
    try {
      for (const file of WEIGHT_FILES) {
        const response = await fetch(`${endpoint}/${MODEL}/resolve/${REVISION}/${file}`, { dispatcher, signal });
        if (!response.ok) throw new Error(`${new URL(endpoint).host} answered ${response.status} for ${file}`);
        const path = join(into, file);
        makePrivateDir(dirname(path));
        await pipeline(response.body ?? [], createWriteStream(path, { mode: PRIVATE_FILE }));
      }
    } finally {
      await dispatcher.destroy();
    }
  },
};

const npmCache = (scratch: string) => join(scratch, "npm");

/** npm does the fetching, because it knows the user's registry, proxy and credentials. `pack` runs no scripts. */
export const registry: Source = {
  advice: "Check the connection and npm's registry (`npm ping`)",
  total: 113_600_000,
  received: ({ scratch }) => bytesIn(join(npmCache(scratch), "_cacache")),
  async download({ into, scratch, signal }) {
    const kept = {
      "onnxruntime-common": /^package\/(package\.json|dist\/cjs\/(package\.json|[\w-]+\.js))$/,
      "onnxruntime-node": new RegExp(
        `^package/(package\\.json|dist/\\w+\\.js|bin/napi-v6/${process.platform}/${process.arch}/[\\w.]+)$`,
      ),
    };
    await npmPack(Object.keys(kept), scratch, signal);
    for (const [name, pattern] of Object.entries(kept)) {
      const file = join(scratch, `${name}-${RUNTIME_VERSION}.tgz`);
      const cwd = join(into, "node_modules", name);
      makePrivateDir(cwd);
      // Synchronous, so that a slow disk is not taken for a stalled download.
      extract({
        file,
        cwd,
        sync: true,
        strict: true,
        strip: 1,
        preserveOwner: false,
        dmode: 0o700,
        filter: (path, entry) => "type" in entry && entry.type === "File" && pattern.test(path),
        onReadEntry: (entry) => Object.assign(entry, { mode: PRIVATE_FILE }),
      });
    }
  },
};

async function npmPack(names: string[], scratch: string, signal: AbortSignal): Promise<void> {
  const args = [
    "pack",
    ...names.map((name) => `${name}@${RUNTIME_VERSION}`),
    `--pack-destination=${scratch}`,
    `--cache=${npmCache(scratch)}`,
    "--ignore-scripts",
    "--no-dry-run",
    "--no-workspaces",
    "--no-update-notifier",
    "--loglevel=error",
    "--logs-max=0",
    "--json",
    // By default npm takes over a minute to report that there is no network.
    "--fetch-retries=0",
  ];
  let result: Awaited<ReturnType<typeof x>>;
  try {
    result = await x("npm", args, { signal, nodePath: false, nodeOptions: { cwd: scratch, killSignal: "SIGKILL" } });
  } catch (error) {
    throw new Error(errorCode(error) === "ENOENT" ? "npm is not on the PATH" : messageOf(error));
  }
  if (result.exitCode === 0) return;
  const summary = /"summary": (".*")/.exec(result.stdout)?.[1];
  throw new Error(`npm: ${summary ? JSON.parse(summary) : result.stderr}`);
}
