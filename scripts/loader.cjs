// Takes the place of a precompiled bundle, and runs its source with its bytecode. See precompile.mjs.
const fs = require("node:fs");
const { Script } = require("node:vm");

const path = `${__dirname}/BUNDLE`;
// V8 refuses bytecode from another version of itself, or made under other flags than these of hooks/launch.sh.
const file = path + (process.execArgv.includes("--no-regexp-tier-up") ? ".flags.v8" : ".v8");
/** The file's last byte counts how often it has been saved. From this count on, it is taken to be complete. */
const COMPLETE = 40;

let stored;
try {
  stored = fs.readFileSync(file);
} catch {
  // The source serves without it.
}
const script = new Script(fs.readFileSync(`${path}.cjs`, "utf8"), {
  filename: __filename,
  cachedData: stored?.subarray(0, -1),
});

// Each save adds the functions that this run has called. It takes a few milliseconds, so it gets ever rarer.
const saves = !stored || script.cachedDataRejected ? 0 : stored.at(-1);
if (saves < COMPLETE && Math.random() * saves < 1) process.on("exit", save);

function save() {
  // Only in a copy of the plugin. A package or a checkout is left as it is.
  if (!fs.existsSync(`${__dirname}/../.attractorflow-files`)) return;
  const draft = `${file}.${process.pid}.draft`;
  try {
    fs.accessSync(__dirname, fs.constants.W_OK);
    fs.writeFileSync(draft, Buffer.concat([script.createCachedData(), Buffer.of(saves + 1)]), { mode: 0o600 });
    fs.renameSync(draft, file);
  } catch {
    if (fs.existsSync(draft)) fs.unlinkSync(draft);
  }
}

script.runInThisContext()(exports, require, module, __filename, __dirname);
