// The shape of src/: imports run one way, the core is pure, and the Worker needs nothing of Node.
import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, posix } from "node:path";
import { buildSync } from "esbuild";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { ROOT } from "./support/scratch";

/** A folder may import from those below it, and from one beside it that does not import it back. */
const LAYERS = [
  ["index", "library", "cli", "mcp", "worker", "hooks", "setup"],
  ["tools", "reports"],
  ["memory"],
  ["checkpoints", "sessions"],
  ["clients"],
  ["monitor"],
  ["detection", "geometry", "embedding"],
  ["steps", "events", "settings"],
  ["redaction", "text", "files"],
];
const IMPURE = /\b(?:(?<!`)process\.\w+|Date\.now|new Date\(\)|performance\.now|Math\.random|setTimeout|fetch\()/g;

const sources = (pattern) => globSync(`${pattern}/**/*.{ts,tsx}`, { cwd: ROOT });
const read = (path) => readFileSync(join(ROOT, path), "utf8");
const folderOf = (path) => path.split(/[/.]/)[1];
const layerOf = (path) => LAYERS.findIndex((folders) => folders.includes(folderOf(path)));

/** Pairs of a file and one that it imports, without their extensions. Imports of types count. */
const IMPORTS = sources("src")
  .flatMap((file) =>
    [...read(file).matchAll(/(?:from |import[ (])"(\.[^"]*)"/g)].map(([, path]) => [
      file.replace(/\.tsx?$/, ""),
      posix.join(file, "..", path),
    ]),
  )
  .filter(([, target]) => target.startsWith("src/"));

/** The pairs that are left once those that lead nowhere, or that nothing leads to, are taken away. */
function circlesIn(pairs) {
  const [starts, ends] = [0, 1].map((side) => new Set(pairs.map((pair) => pair[side])));
  const left = pairs.filter(([start, end]) => start !== end && ends.has(start) && starts.has(end));
  return left.length === pairs.length ? [...new Set(left.map((pair) => pair.join(" -> ")))] : circlesIn(left);
}

/** The files that these reach at run time, and the Node modules that any of those import. */
function reachedFrom(entryPoints, options) {
  const common = { absWorkingDir: ROOT, bundle: true, metafile: true, write: false, outdir: "unwritten" };
  const { inputs } = buildSync({ entryPoints, format: "esm", ...common, ...options }).metafile;
  const nodeImports = Object.entries(inputs).flatMap(([file, { imports }]) =>
    imports.flatMap(({ path }) => (isBuiltin(path) ? `${file}: ${path}` : [])),
  );
  return { files: Object.keys(inputs), nodeImports };
}

test("imports run one way", () => {
  expect(sources("src").filter((file) => layerOf(file) < 0)).toEqual([]);
  expect(IMPORTS.length).toBeGreaterThan(sources("src").length);
  expect(IMPORTS.filter(([file, target]) => layerOf(target) < layerOf(file))).toEqual([]);
});

test("neither folders nor files import each other in a circle", () => {
  const example = [
    ["a", "b"],
    ["b", "c"],
    ["c", "b"],
  ];
  expect(circlesIn(example)).toEqual(["b -> c", "c -> b"]);
  expect(circlesIn(IMPORTS.map((pair) => pair.map(folderOf)))).toEqual([]);
  expect(circlesIn(IMPORTS)).toEqual([]);
});

test("only clients/ and setup/ know a client's folder, variables or payloads", () => {
  const others = sources("src").filter((file) => !/^src\/(?:clients|setup)\//.test(file));
  const knows =
    /(?:clients|setup)\/(?:claude-code|codex|atif)|\b(?:CLAUDE|CODEX)_[A-Z]|\.(?:claude|codex)\b|hook_event_name|tool_use_id/;
  expect(others.filter((file) => knows.test(read(file)))).toEqual([]);
});

test("the core reaches no Node module, clock, chance or environment variable", () => {
  const { files, nodeImports } = reachedFrom(sources("src/{steps,geometry,detection,memory/rules}"), {
    platform: "node",
  });
  const own = files.filter((file) => file.startsWith("src/"));
  expect(own).toContain("src/text/text.ts");
  expect(nodeImports).toEqual([]);
  expect(own.flatMap((file) => (read(file).match(IMPURE) ?? []).map((use) => `${file}: ${use}`))).toEqual([]);
});

test("the Worker's bundle imports nothing, of Node or otherwise", () => {
  const { files, nodeImports } = reachedFrom(["dist/worker.mjs"], { platform: "node" });
  expect({ files, nodeImports }).toEqual({ files: [expect.stringContaining("worker.mjs")], nodeImports: [] });
});
