import { statSync } from "node:fs";
import { dirname } from "node:path";
import { InvalidArgumentError, Option } from "commander";

/** Checked before any work is done. The extension keeps `replay --html session.jsonl` from overwriting a transcript. */
function pagePath(path: string): string {
  if (!/\.html?$/i.test(path)) throw new InvalidArgumentError("It names the page to write, and must end in .html.");
  if (!statSync(dirname(path), { throwIfNoEntry: false })?.isDirectory())
    throw new InvalidArgumentError("Its folder does not exist.");
  return path;
}

export const htmlOption = () =>
  new Option("--html <file>", "also write a page with charts, which works offline").argParser(pagePath);
