// Bundles the Worker. Its runtime has no Node modules, so an import of one fails here.
import { build } from "esbuild";

export default function buildWorker(options) {
  return build({
    entryPoints: ["src/worker/index.ts"],
    outfile: "dist/worker.mjs",
    bundle: true,
    platform: "browser",
    conditions: ["workerd"],
    format: "esm",
    minify: true,
    logLevel: "warning",
    ...options,
  });
}
