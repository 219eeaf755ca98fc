// Caches of a test's own, made from the real one, so that they can be damaged freely.
import { cpSync } from "node:fs";
import { basename, join } from "node:path";
import { parts, runtimePart, weightsPart } from "../../src/embedding/parts";
import { run } from "./run";
import { ROOT, scratchDir } from "./scratch";

/** The real folder of a part. */
export const realFolder = (part) => join(ROOT, ".cache", basename(part.folder));

/** Points ATTRACTORFLOW_CACHE at a new folder with copies of the given parts: by default both, and `[]` for none. */
export function ownCache(copied = parts()) {
  const cache = scratchDir();
  process.env.ATTRACTORFLOW_CACHE = cache;
  for (const part of copied) cpSync(realFolder(part), join(cache, basename(part.folder)), { recursive: true });
  return cache;
}

export const weightsFile = () => join(weightsPart().folder, "onnx/model_quantized.onnx");

export const bindingFile = () =>
  join(
    runtimePart().folder,
    `node_modules/onnxruntime-node/bin/napi-v6/${process.platform}/${process.arch}/onnxruntime_binding.node`,
  );

/** Source for a new process, with `loadModel`, `modelInstalled` and `ensureModel` from the built bundles. */
export const withBundles = (body) => `
  const { loadModel, modelInstalled } = require(${JSON.stringify(join(ROOT, "dist/embedding-model.js"))});
  const { ensureModel } = require(${JSON.stringify(join(ROOT, "dist/cli-model.js"))});
  (async () => { ${body} })();`;

export const inNewProcess = (body, options) => run(process.execPath, ["-e", withBundles(body)], options);
