// Compiling a hook takes a quarter of its time, so the bundles that run on every step ship with their bytecode.
// The bundle becomes a small loader, beside its source and that bytecode.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { transformSync } from "esbuild";

const LOADER = transformSync(readFileSync(new URL("loader.cjs", import.meta.url)), { minify: true }).code;

/** A text with one other character takes two bytes for each. esbuild has escaped all but those in regular expressions. */
const asAscii = (source) =>
  source.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

export function precompile(bundle) {
  const [, shebang = "", body] = /^(#!.*\n)?([\s\S]*)/.exec(readFileSync(bundle, "utf8"));
  const source = asAscii(`(function(exports,require,module,__filename,__dirname){${body}\n})`);
  // V8 checks only the source's length, so the name is what keeps an upgrade from pairing old bytecode with new source.
  const name = `${basename(bundle, ".js")}.${createHash("sha256").update(source).digest("hex").slice(0, 8)}`;
  writeFileSync(join(dirname(bundle), `${name}.cjs`), source);
  setFlagsFromString("--no-lazy");
  const script = new Script(source);
  setFlagsFromString("--lazy");
  // The last byte tells the loader that this has every function. It fills the other file itself.
  writeFileSync(join(dirname(bundle), `${name}.v8`), Buffer.concat([script.createCachedData(), Buffer.of(255)]));
  writeFileSync(join(dirname(bundle), `${name}.flags.v8`), "none");
  writeFileSync(bundle, shebang + LOADER.replace("BUNDLE", name));
}
