// Paths as words in other programs' commands.
import { homedir } from "node:os";
import { join, sep, win32 } from "node:path";
import { packageDir } from "../files/paths";

/** One word for sh, and for Git Bash on Windows. */
export const shellPath = (path: string): string => `'${path.replaceAll(sep, "/").replaceAll("'", "'\\''")}'`;

const NEEDS_NO_QUOTES = /^[\p{L}\p{N}_.:/-]+$/u;

/**
 * A command that means the same to Git Bash and PowerShell, since either may be given it. To PowerShell a quoted path
 * is only a string, so it has no quotes. `program` has no extension: Bash runs that file, and PowerShell its `.cmd`.
 */
export function windowsCommand(program: string, word: string, home = homedir()): string {
  const forward = (path: string) => path.replaceAll("\\", "/");
  if (NEEDS_NO_QUOTES.test(forward(program))) return `${forward(program)} ${word}`;
  const inHome = forward(win32.relative(home, program));
  if (NEEDS_NO_QUOTES.test(inHome) && !inHome.startsWith("..")) return `~/${inHome} ${word}`;
  const script = `& '${program.replace(/['\u2018-\u201b]/g, "$&$&")}.cmd' ${word}`;
  return `powershell -NoProfile -EncodedCommand ${Buffer.from(script, "utf16le").toString("base64")}`;
}

/**
 * Puts this plugin's `attractor` first for the agent. The client adds bin/ too, but last, where another program of
 * that name would get our permissions, and not at all if its path has a quote or a dollar sign.
 */
export function pathExport(): string {
  const folder = shellPath(join(packageDir(), "bin"));
  return `export PATH=${process.platform === "win32" ? `"$(cygpath ${folder})"` : folder}:"$PATH"\n`;
}
