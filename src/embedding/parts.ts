// The two things that embedding needs in the cache. Each is one folder, which appears whole or not at all.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { cacheDir } from "../files/paths";

export const MODEL = "Xenova/all-MiniLM-L6-v2";
export const REVISION = "751bff37182d3f1213fa05d7196b954e230abad9";
/** The version that @huggingface/transformers asks for. */
export const RUNTIME_VERSION = "1.30.0";

export const WEIGHT_FILES = ["config.json", "tokenizer_config.json", "tokenizer.json", "onnx/model_quantized.onnx"];

export interface Part {
  what: string;
  folder: string;
  /** Of all the folder's files together. */
  bytes: number;
  /** See `checksumOf`. */
  checksum: string;
  /** Whether a path in the folder is one that we download. */
  isOwn(file: string): boolean;
}

const RUNTIMES: Record<string, [bytes: number, checksum: string]> = {
  "darwin-arm64": [89523841, "cb1d04a21f793a2047ef037a6839e44772d49293e3c508f0e0647e37fe800f34"],
  "linux-arm64": [25607289, "35422ad823413b3e66815406a3daf7060c9d5c323c36e83c636147c65caa6074"],
  "linux-x64": [46295145, "97c1fb92d44bf19658fc47e64833a62c7115e552451d27a044706369ea6f177c"],
  "win32-arm64": [72814489, "0f52bb1d35f55bfaad1abde8f262886bda60ce8f7f10a4c82f4ee18c91eb900d"],
  "win32-x64": [67152833, "b369ea1473bfd06297d4d133db6c51a3288cf6fa2165664ae3b7931842be7e59"],
};

const platform = (): string => `${process.platform}-${process.arch}`;

export const supported = (): boolean => platform() in RUNTIMES;

export const weightsPart = (): Part => ({
  what: "model weights",
  folder: join(cacheDir(), `all-MiniLM-L6-v2-${REVISION.slice(0, 7)}`),
  bytes: 23685047,
  checksum: "b47074e54cb5876301e37ec97497dce0dd7d4e565822061e83daed4fe61a316b",
  isOwn: (file) => WEIGHT_FILES.includes(file),
});

/** Throws on a machine that the runtime is not built for. */
export function runtimePart(): Part {
  const pin = RUNTIMES[platform()];
  if (!pin) {
    throw new Error(
      `embedding is not supported on ${platform()}: ONNX Runtime ${RUNTIME_VERSION} is built only for ` +
        `${Object.keys(RUNTIMES).join(", ")}. On Apple silicon, use an arm64 build of Node`,
    );
  }
  const folder = join(cacheDir(), `onnxruntime-${RUNTIME_VERSION}-${platform()}`);
  const isOwn = (file: string) => /^node_modules\/onnxruntime-(?:common|node)\//.test(file);
  return { what: "ONNX runtime", folder, bytes: pin[0], checksum: pin[1], isOwn };
}

export const parts = (): Part[] => [weightsPart(), runtimePart()];

/** Sorted relative paths. Leaves out dot files, which file managers add, and folders that cannot be read. */
export function filesIn(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter(({ name }) => !name.startsWith("."))
      .flatMap((entry) =>
        entry.isDirectory() ? filesIn(join(folder, entry.name)).map((file) => `${entry.name}/${file}`) : entry.name,
      )
      .sort();
  } catch {
    return [];
  }
}

export const bytesIn = (folder: string): number =>
  filesIn(folder).reduce((sum, file) => sum + (statSync(join(folder, file), { throwIfNoEntry: false })?.size ?? 0), 0);

/** Finds a missing or cut file without reading any. */
export const fullSize = (part: Part): boolean => bytesIn(part.folder) === part.bytes;
