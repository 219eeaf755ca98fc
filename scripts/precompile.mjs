// Compiling a hook takes a quarter of its time, so the bundles that run on every step ship with their bytecode.
// The bundle becomes a small loader, beside its source and that bytecode.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { compile } from "./bytecode.cjs";

/** A text with one other character takes two bytes for each. esbuild has escaped all but those in regular expressions. */
const asAscii = (source) =>
  source.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

export function precompile(bundle) {
  const [, shebang = "", body] = /^(#!.*\n)?([\s\S]*)/.exec(readFileSync(bundle, "utf8"));
  const source = asAscii(`(function(exports,require,module,__filename,__dirname){${body}\n})`);
  // V8 checks only the source's length, so the name is what keeps an upgrade from pairing old bytecode with new source.
  const name = `${basename(bundle, ".js")}.${createHash("sha256").update(source).digest("hex").slice(0, 8)}`;
  writeFileSync(join(dirname(bundle), `${name}.cjs`), source);
  writeFileSync(join(dirname(bundle), `${name}.v8`), compile(source));
  // V8 also refuses bytecode made under other flags. The first run with those of hooks/launch.sh fills this file.
  writeFileSync(join(dirname(bundle), `${name}.flags.v8`), "none");
  writeFileSync(
    bundle,
    `${shebang}const { readFileSync } = require("node:fs");
const path = __dirname + "/${name}";
const source = readFileSync(path + ".cjs", "utf8");
const bytecode = path + (process.execArgv.includes("--no-regexp-tier-up") ? ".flags.v8" : ".v8");
let cachedData;
try { cachedData = readFileSync(bytecode); } catch {}
const script = new (require("node:vm").Script)(source, { filename: __filename, cachedData });
if (script.cachedDataRejected) try { require("./bytecode.js").renew(bytecode, source); } catch {}
script.runInThisContext()(exports, require, module, __filename, __dirname);
`,
  );
}
