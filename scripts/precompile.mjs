// Compiling a hook takes a quarter of its time, so the bundles that run on every step ship with their bytecode.
// V8 refuses bytecode from another version of itself, and then compiles the source as usual.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";

export function precompile(bundle) {
  const [, shebang = "", body] = /^(#!.*\n)?([\s\S]*)/.exec(readFileSync(bundle, "utf8"));
  const source = `(function(exports,require,module,__filename,__dirname){${body}\n})`;
  // V8 checks only the source's length, so the name is what keeps an upgrade from pairing old bytecode with new source.
  const name = `${basename(bundle, ".js")}.${createHash("sha256").update(source).digest("hex").slice(0, 8)}.v8`;
  setFlagsFromString("--no-lazy");
  const script = new Script(source);
  setFlagsFromString("--lazy");
  writeFileSync(join(dirname(bundle), name), script.createCachedData());
  writeFileSync(
    bundle,
    `${shebang}let cachedData;
try { cachedData = require("node:fs").readFileSync(__dirname + "/${name}"); } catch {}
new (require("node:vm").Script)(${JSON.stringify(source)}, { filename: __filename, cachedData })
  .runInThisContext()(exports, require, module, __filename, __dirname);
`,
  );
}
