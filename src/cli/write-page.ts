import { renameSync, rmSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { PRIVATE_FILE } from "../files/files";
import { messageOf } from "../text/text";

/** By way of a new file, so that the page is whole and private even where it replaces one that was not. */
export function writePage(path: string, html: string): void {
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(temporary, html, { mode: PRIVATE_FILE, flag: "wx" });
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw new Error(`could not write ${path}: ${messageOf(error).split(",")[0]}`);
  }
  console.error(`Wrote ${pathToFileURL(path)}`);
}
