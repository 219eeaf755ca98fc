// Windows has no shell that is both always there and quick enough to look for Node before each hook. There Node is a
// single file, so the hooks run on a copy, which no version manager takes away.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { makePrivateDir, removeIfEmpty } from "../files/files";
import { storeDir } from "../files/paths";
import { replaceFile } from "../files/replace";

/** Outside the stage, which a client copies. Native modules expect the program to keep its name. */
export const nodeCopy = (): string => join(storeDir(), "plugin-node", "node.exe");

export function copyNode(): void {
  if (process.platform !== "win32") return;
  const [copy, program] = [nodeCopy(), readFileSync(process.execPath)];
  const earlier = existsSync(copy) ? readFileSync(copy) : undefined;
  if (earlier?.equals(program)) return;
  makePrivateDir(dirname(copy));
  try {
    replaceFile(copy, program, 0o700);
  } catch (error) {
    // A program that is running cannot be replaced, and the earlier Node still serves.
    if (!earlier) throw error;
  }
}

/** False if it is still there, as it is while it runs. */
export function removeNodeCopy(): boolean {
  if (process.platform !== "win32") return true;
  try {
    rmSync(nodeCopy(), { force: true });
  } catch {
    return false;
  }
  removeIfEmpty(dirname(nodeCopy()));
  return true;
}
