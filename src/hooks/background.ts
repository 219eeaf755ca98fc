// Work that must not hold up the client, and may outlive it. The job `x` is the script hooks/job-x.ts.
import { join } from "node:path";
import { makePrivateDir } from "../files/files";
import { logError } from "../files/log";
import { packageDir, storeDir } from "../files/paths";

/** No job needs this long, so one that does is stuck. */
const LIFETIME_MS = 10 * 60_000;

export function startJob(name: string, ...args: string[]): void {
  // Loaded here because it costs several milliseconds, and most hooks start nothing.
  const { spawn } = require("node:child_process") as typeof import("node:child_process");
  makePrivateDir(storeDir());
  const script = join(packageDir(), "dist", `hooks-job-${name}.js`);
  spawn(process.execPath, [script, ...args], { cwd: storeDir(), detached: true, stdio: "ignore", windowsHide: true })
    .on("error", (error) => logError(name, error))
    .unref();
}

export async function runJob(name: string, job: (...args: string[]) => unknown): Promise<void> {
  setTimeout(() => {
    logError(name, `gave up after ${LIFETIME_MS / 60_000} minutes`);
    process.exit();
  }, LIFETIME_MS).unref();
  try {
    await job(...process.argv.slice(2));
  } catch (error) {
    logError(name, error);
  }
}
