// The shape of src/: imports run one way, the core is pure, and the Worker needs nothing of Node.
import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, posix } from "node:path";
import { buildSync } from "esbuild";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { ROOT } from "./support/scratch";

/** A part may import from its own layer and from those below. */
const LAYERS = [
  ["index", "library", "cli", "mcp", "worker", "hooks", "setup"],
  ["tools", "reports", "memory", "checkpoints", "sessions", "clients", "monitor"],
  ["detection", "geometry", "embedding", "steps", "events", "settings", "redaction", "text", "files"],
];
const IMPURE = /\b(?:process\.\w+|Date\.now|new Date\(\)|performance\.now|Math\.random|setTimeout|fetch\()/g;

const sources = (pattern) => globSync(`${pattern}/**/*.{ts,tsx}`, { cwd: ROOT });
const read = (path) => readFileSync(join(ROOT, path), "utf8");
const layerOf = (path) => LAYERS.findIndex((parts) => parts.includes(path.split(/[/.]/)[1]));

/** The files that these reach at run time, and the Node modules that any of those import. */
function reachedFrom(entryPoints, options) {
  const common = { absWorkingDir: ROOT, bundle: true, metafile: true, write: false, outdir: "unwritten" };
  const { inputs } = buildSync({ entryPoints, format: "esm", ...common, ...options }).metafile;
  const nodeImports = Object.entries(inputs).flatMap(([file, { imports }]) =>
    imports.flatMap(({ path }) => (isBuiltin(path) ? `${file}: ${path}` : [])),
  );
  return { files: Object.keys(inputs), nodeImports };
}

test("imports run one way, those of types too", () => {
  expect(sources("src").filter((file) => layerOf(file) < 0)).toEqual([]);
  const imports = sources("src").flatMap((file) =>
    [...read(file).matchAll(/(?:from |import[ (])"(\.[^"]*)"/g)].map(([, path]) => [
      file,
      posix.join(file, "..", path),
    ]),
  );
  expect(imports.length).toBeGreaterThan(sources("src").length);
  expect(imports.filter(([file, target]) => target.startsWith("src/") && layerOf(target) < layerOf(file))).toEqual([]);
});

test("the core reaches no Node module, clock, chance or environment variable", () => {
  const { files, nodeImports } = reachedFrom(sources("src/{geometry,detection,memory/rules}"), { platform: "node" });
  const own = files.filter((file) => file.startsWith("src/"));
  expect(own).toContain("src/text/text.ts");
  expect(nodeImports).toEqual([]);
  expect(own.flatMap((file) => (read(file).match(IMPURE) ?? []).map((use) => `${file}: ${use}`))).toEqual([]);
});

test("the Worker's bundle imports nothing, of Node or otherwise", () => {
  const { files, nodeImports } = reachedFrom(["dist/worker.mjs"], { platform: "node" });
  expect({ files, nodeImports }).toEqual({ files: [expect.stringContaining("worker.mjs")], nodeImports: [] });
});
