import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";

const MAX_LINKS = 40;

/** Settings are often links into a dotfiles repository, and must stay so, even while their target is missing. */
export function followLinks(path: string, followed = 0): string {
  if (existsSync(path)) return realpathSync(path);
  if (!existsSync(dirname(path)) || !lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  if (followed === MAX_LINKS) throw new Error(`${path} is a link that leads round in a circle`);
  return followLinks(resolve(realpathSync(dirname(path)), readlinkSync(path)), followed + 1);
}
