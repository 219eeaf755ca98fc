import { readFileSync } from "node:fs";
import { errorCode } from "./files";

export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return !isZombie(pid);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

/** A killed process still takes signals until it is reaped, which in a container may be never. */
function isZombie(pid: number): boolean {
  try {
    return process.platform === "linux" && /\) Z [^)]*$/.test(readFileSync(`/proc/${pid}/stat`, "latin1"));
  } catch {
    return false;
  }
}
