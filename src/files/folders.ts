// Folders as people write them in config.json.
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative } from "node:path";

const expanded = (folder: string) => folder.replace(/^~(?=$|[\\/])/, homedir);

export const isFullPath = (folder: string): boolean => isAbsolute(expanded(folder));

/** With `~` and links resolved. The native call also gives the real capitals, where a file system ignores case. */
export function realFolder(folder: string): string {
  const path = expanded(folder);
  if (existsSync(path)) return realpathSync.native(path);
  // A folder that has been deleted may still lie under a link.
  return dirname(path) === path ? path : join(realFolder(dirname(path)), basename(path));
}

/** Whether `path` is `folder` or lies inside it. An accent may be one character or two, as macOS has both. */
export function contains(folder: string, path: string): boolean {
  const route = relative(folder.normalize(), path.normalize());
  return !/^\.\.([\\/]|$)/.test(route) && !isAbsolute(route);
}

/** Whether a folder from the settings takes in `project`, as either is written or once both are resolved. */
export const covers = (folder: string, project: string): boolean =>
  contains(expanded(folder), project) || contains(realFolder(folder), realFolder(project));
