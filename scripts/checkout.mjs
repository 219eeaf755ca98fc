// Makes a clone ready to run. It imports only Node's own modules, because nothing else may be installed yet.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

export const readJson = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined);

/** Sends the command's output to stderr, and exits if it fails. */
function run(what, command, options) {
  const { status, error } = spawnSync(...command, { cwd: ROOT, stdio: ["ignore", 2, 2], ...options });
  if (status === 0) return;
  console.error(`Could not ${what}${error ? `: ${error.message}` : ""}.`);
  process.exit(status || 1);
}

/** `args` is one string for a shell, which Windows needs in order to start npm. */
export function npmInstall(what, args, cwd = ROOT) {
  console.error(`Installing ${what}…`);
  const command = `npm install ${args} --no-save --ignore-scripts --include=optional --no-audit --no-fund`;
  run(`install ${what}`, [command, []], { cwd, shell: true });
}

/** Compares the lockfile with npm's record of what it installed. Optional packages may be for other platforms. */
function dependenciesInstalled() {
  const installed = readJson(join(ROOT, "node_modules/.package-lock.json"))?.packages ?? {};
  return Object.entries(readJson(join(ROOT, "package-lock.json")).packages).every(
    ([path, { version, optional }]) =>
      path === "" ||
      (path in installed ? installed[path].version === version && existsSync(join(ROOT, path)) : optional),
  );
}

export function installAndBuild() {
  if (!dependenciesInstalled()) npmInstall("dependencies", "--include=dev");
  run("build", [process.execPath, ["scripts/build.mjs"]]);
}
