// What the runtime needs of the operating system. Asked before a download, which would otherwise be for nothing.
import { release } from "node:os";
import { familySync, MUSL, versionSync } from "detect-libc";

/** The kernel's version in macOS 14. */
const OLDEST_DARWIN = 23;
const OLDEST_GLIBC = "2.28";

export interface System {
  platform: string;
  kernel: string;
  libc: string | null;
  libcVersion: string | null;
}

const thisSystem = (): System => ({
  platform: process.platform,
  kernel: release(),
  libc: familySync(),
  libcVersion: versionSync(),
});

/** Why the runtime cannot work here, if that is known. */
export function systemProblem({ platform, kernel, libc, libcVersion } = thisSystem()): string | undefined {
  if (platform === "darwin" && Number.parseInt(kernel, 10) < OLDEST_DARWIN) return "it needs macOS 14 or later";
  if (platform !== "linux") return undefined;
  const needed = `it needs glibc ${OLDEST_GLIBC} or later`;
  if (libc === MUSL) return `${needed}, and this system has musl`;
  const isTooOld = libcVersion && libcVersion.localeCompare(OLDEST_GLIBC, "en", { numeric: true }) < 0;
  return isTooOld ? `${needed}, and this system has ${libcVersion}` : undefined;
}
