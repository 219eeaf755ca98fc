import { existsSync, realpathSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { makePrivateDir } from "../files/files";

/** Settings are often links into a dotfiles repository, and must stay so. */
export const followLinks = (path: string): string => (existsSync(path) ? realpathSync(path) : path);

/** In one step, because a running session may read the file at any moment. */
export function replaceFile(path: string, contents: string | Buffer, mode: number): void {
  makePrivateDir(dirname(path));
  const draft = `${path}.${process.pid}.draft`;
  try {
    writeFileSync(draft, contents, { mode });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

export function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // Not there, not empty, or a link or mount point that the user made.
  }
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
