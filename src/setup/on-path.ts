// Puts `attractor` on the user's PATH, without touching their shell's files.
import { lstatSync, mkdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { readHead } from "../files/files";
import { findPrograms } from "../files/programs";
import { launcherPath, NAME } from "./installation";
import { lastingOnPath } from "./launcher";
import { followLinks } from "./links";
import { shellPath } from "./shell";

const usualLink = () => join(homedir(), ".local", "bin", "attractor");

const isOurLink = (path: string) =>
  !!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() && readlinkSync(path) === launcherPath();

/** Part of a copy of this plugin, or npm's wrapper for one on Windows. */
const isOurProgram = (path: string) =>
  [join(followLinks(path), "../../.claude-plugin/plugin.json"), path].some((file) =>
    readHead(file, 1024).includes(NAME),
  );

/** Inside a session the PATH also has the bin/ of a plugin from a marketplace, which the user's terminal lacks. */
const onUsersPath = () => lastingOnPath("attractor").filter((path) => !/[\\/]plugins[\\/]cache[\\/]/.test(path));

/** Someone else's program that typing `attractor` would start. */
export function otherProgram(): string | undefined {
  const [found] = findPrograms("attractor");
  return found && !isOurProgram(found) ? found : undefined;
}

/** The link, if there now is one of ours. Another file of that name is left alone. */
export function linkOntoPath(): string | undefined {
  const link = usualLink();
  if (isOurLink(link)) return link;
  if (process.platform === "win32" || onUsersPath().length > 0) return undefined;
  try {
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(launcherPath(), link);
    return link;
  } catch {
    // `pathProblem` then says how to do without it.
    return undefined;
  }
}

export function removeLink(link = usualLink()): void {
  if (isOurLink(link)) rmSync(link);
}

/** Why typing `attractor` would not start this program, and the remedy. */
export function pathProblem(): { detail: string; remedy: string } | undefined {
  const [found] = onUsersPath();
  if (found && isOurProgram(found)) return undefined;
  const folder = dirname(isOurLink(usualLink()) && !found ? usualLink() : launcherPath());
  return {
    detail: found ? `\`attractor\` on the PATH is another program, ${found}` : "`attractor` is not on the PATH",
    remedy:
      process.platform === "win32"
        ? `Put ${folder} first in your account's Path variable.`
        : `Add this to your shell's profile: export PATH=${shellPath(folder)}:"$PATH"`,
  };
}
