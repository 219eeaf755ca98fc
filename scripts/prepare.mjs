// npm runs this before it packs or links the package, so also when it installs it from git.
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { installAndBuild, ROOT } from "./checkout.mjs";

const { env } = process;
const isGlobal = env.npm_config_global === "true" || env.npm_config_location === "global";
const isRoot = (path) => existsSync(path) && realpathSync(path) === realpathSync(ROOT);

// npm first installs a git dependency's own dependencies, and passes --global on to that. This links the temporary
// clone into the place where the package is about to be unpacked, which would leave nothing but a dangling link.
if (isGlobal && env._PACOTE_NO_PREPARE_) {
  const place = join(
    env.npm_config_global_prefix,
    process.platform === "win32" ? "" : "lib",
    "node_modules/attractorflow",
  );
  if (lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink() && isRoot(place)) {
    unlinkSync(place);
    mkdirSync(place);
  }
} else if (env.npm_config_ignore_scripts !== "true" && !onlyInstallingDependencies()) {
  // These are about the package, and must not apply to its build tools.
  for (const name of ["global", "location", "dry_run"]) delete env[`npm_config_${name}`];
  installAndBuild();
}

/** `npm ci` in a checkout. Whatever follows it, `npm start`, `npm test` or packing, does the building. */
function onlyInstallingDependencies() {
  return !isGlobal && ["ci", "install"].includes(env.npm_command) && isRoot(env.npm_config_local_prefix);
}
