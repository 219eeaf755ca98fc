import { join, sep } from "node:path";
import { packageDir } from "../files/paths";

/** One word for sh, and for Git Bash on Windows. */
export const shellPath = (path: string): string => `'${path.replaceAll(sep, "/").replaceAll("'", "'\\''")}'`;

/**
 * Puts this plugin's `attractor` first for the agent. The client adds bin/ too, but last, where another program of
 * that name would get our permissions, and not at all if its path has a quote or a dollar sign.
 */
export function pathExport(): string {
  const folder = shellPath(join(packageDir(), "bin"));
  return `export PATH=${process.platform === "win32" ? `"$(cygpath ${folder})"` : folder}:"$PATH"\n`;
}
