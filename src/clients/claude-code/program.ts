// Where Claude Code's own program is.
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { findPrograms } from "../../files/programs";
import { clientDir } from "./environment";

export function lookForProgram(): string | undefined {
  // The client's installers use these two folders, and may reach them only through an alias.
  const path = [process.env.PATH, join(homedir(), ".local", "bin"), join(clientDir(), "local")].join(delimiter);
  return findPrograms("claude", path)[0];
}

/** Throws, with the remedy, if there is none. */
export function findProgram(): string {
  const program = lookForProgram();
  if (program) return program;
  throw new Error("Claude Code was not found; install it (https://claude.com/claude-code) or put `claude` on the PATH");
}
