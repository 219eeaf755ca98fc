import { statSync } from "node:fs";
import { dirname } from "node:path";
import { InvalidArgumentError, Option } from "commander";
import { mayWritePage } from "../write-page";

/** Checked before any work is done. In `replay --html session.jsonl` the page's name was forgotten. */
function pagePath(path: string): string {
  if (!/\.html?$/i.test(path)) throw new InvalidArgumentError("It names the page to write, and must end in .html.");
  if (!statSync(dirname(path), { throwIfNoEntry: false })?.isDirectory())
    throw new InvalidArgumentError("Its folder does not exist.");
  if (!mayWritePage(path)) throw new InvalidArgumentError("It exists and is not a page of ours, so it was left alone.");
  return path;
}

export const htmlOption = () =>
  new Option("--html <file>", "also write a page with charts, which works offline").argParser(pagePath);
