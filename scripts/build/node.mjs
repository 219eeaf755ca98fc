// Bundles everything that runs on Node. CommonJS starts faster than ES modules but esbuild cannot split it,
// so each `import("./x")` in our source becomes a bundle of its own, loaded only when that line runs.

import { relative, resolve, sep } from "node:path";
import { build } from "esbuild";
import { globSync } from "tinyglobby";
import { precompile } from "../precompile.mjs";

/** What runs on every step or every redraw of the status bar, or is asked for in a script. */
const HOT =
  /^dist\/(?:cli|hooks-(?:claude-code|codex|hand-off)|memory-context-context|cli-actions-(?:context|statusline|status|sessions))\.js$/;

const posix = (path) => path.split(sep).join("/");

/** Every bundle sits directly in dist/, so `__dirname` finds the package from any of them. */
const lazyOutput = (source) => `dist/${posix(relative("src", source)).replace(/\.ts$/, "").replaceAll("/", "-")}.js`;

// Transformers requires onnxruntime-node by name as it loads, which no alias can reach. It uses the one that
// src/embedding/load.ts hands it, so that call only has to succeed.
const withoutOwnRuntime = {
  name: "without-own-runtime",
  setup(builder) {
    builder.onResolve({ filter: /^(node:)?module$/ }, ({ importer }) =>
      posix(importer).includes("@huggingface/transformers/") ? { path: "module", namespace: "inert" } : undefined,
    );
    builder.onLoad({ filter: /./, namespace: "inert" }, () => ({
      contents: "export const createRequire = () => () => ({});",
    }));
  },
};

const leanLockfile = {
  name: "lean-lockfile",
  setup(builder) {
    builder.onResolve({ filter: /^signal-exit$/ }, ({ importer }) =>
      importer.includes("proper-lockfile") ? { path: resolve("scripts/on-exit.cjs") } : undefined,
    );
  },
};

// Its tables of indentation take a third of a millisecond to build, in bundles that only parse.
const leanJsonc = {
  name: "lean-jsonc",
  setup(builder) {
    builder.onResolve({ filter: /\/(?:string-intern|format|edit)$/ }, ({ path, resolveDir }) =>
      resolveDir.includes("jsonc-parser") ? { path: resolve(resolveDir, `${path}.js`), sideEffects: false } : undefined,
    );
  },
};

export default async function buildNode() {
  const started = new Map();

  function bundle(source, outfile) {
    if (started.has(outfile)) return;
    const lazyImports = {
      name: "lazy-imports",
      setup(builder) {
        builder.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
          if (kind !== "dynamic-import" || resolveDir.includes("node_modules")) return;
          const target = resolve(resolveDir, `${path}.ts`);
          bundle(target, lazyOutput(target));
          return { path: `./${posix(relative("dist", lazyOutput(target)))}`, external: true };
        });
      },
    };
    const options = {
      entryPoints: [source],
      outfile,
      bundle: true,
      platform: "node",
      format: "cjs",
      target: "node20",
      minify: true,
      mainFields: ["module", "main"],
      supported: { "dynamic-import": false },
      // graceful-fs patches all of fs as it loads, which a process that opens three files has no use for.
      alias: { "graceful-fs": "node:fs" },
      inject: ["scripts/import-meta-url.mjs"],
      logLevel: "warning",
      plugins: [lazyImports, withoutOwnRuntime, leanLockfile, leanJsonc],
    };
    started.set(outfile, build(options));
  }

  bundle("src/cli/main.ts", "dist/cli.js");
  bundle("src/index.ts", "dist/index.js");
  // For scripts/setup.mjs and scripts/release.mjs.
  for (const source of ["src/cli/model.ts", "src/embedding/model.ts", "src/setup/release.ts"])
    bundle(source, lazyOutput(source));
  for (const hook of globSync("hooks/*.ts")) bundle(hook, `dist/${hook.replace("/", "-").replace(/\.ts$/, ".js")}`);
  // A Map's iterator also visits the bundles that are discovered while we wait.
  for (const running of started.values()) await running;
  for (const outfile of started.keys()) if (HOT.test(outfile)) precompile(outfile);
}
