// Starts work that must not hold up the client, and may outlive it. jobs.ts has the work itself.
import { join } from "node:path";
import { makePrivateDir } from "../store/files";
import { logError } from "../store/log";
import { packageDir, storeDir } from "../store/paths";
import type { Job } from "./jobs";

export function startJob(job: Job): void {
  // Loaded here because it costs several milliseconds, and most hooks start nothing.
  const { spawn } = require("node:child_process") as typeof import("node:child_process");
  makePrivateDir(storeDir());
  const script = join(packageDir(), "dist", "hooks-background.js");
  spawn(process.execPath, [script, JSON.stringify(job)], {
    cwd: storeDir(),
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  })
    .on("error", (error) => logError(job.name, error))
    .unref();
}
