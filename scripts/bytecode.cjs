// V8 refuses bytecode from another version of itself. The build uses this file, and ships it as dist/bytecode.js.
const { accessSync, constants, existsSync, renameSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { setFlagsFromString } = require("node:v8");
const { Script } = require("node:vm");

function compile(source) {
  setFlagsFromString("--no-lazy");
  const script = new Script(source);
  setFlagsFromString("--lazy");
  return script.createCachedData();
}

/** Replaces bytecode with this Node's, in a copy of the plugin. A package or a checkout is left as it is. */
function renew(path, source) {
  if (!existsSync(join(__dirname, "../.attractorflow-files"))) return;
  accessSync(__dirname, constants.W_OK);
  const draft = `${path}.${process.pid}.draft`;
  writeFileSync(draft, compile(source), { mode: 0o600 });
  renameSync(draft, path);
}

module.exports = { compile, renew };
