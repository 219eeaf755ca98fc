import { lstatSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { readHead } from "../files/files";
import { replaceFile } from "../files/replace";
import { messageOf } from "../text/text";

/** How every page of ours opens. Another page may well mention us, or have the same title. */
const OUR_PAGE = /^<!doctype html>\n.*"default-src 'none'; script-src 'sha256-.*\n<title>AttractorFlow \w+<\/title>\n/s;

/** Whether there is nothing at `path`, or only a page of ours. */
export function mayWritePage(path: string): boolean {
  const existing = lstatSync(path, { throwIfNoEntry: false });
  return !existing || (existing.isFile() && OUR_PAGE.test(readHead(path, 1024).replaceAll("\r", "")));
}

export function writePage(path: string, html: string): void {
  try {
    if (!mayWritePage(path)) throw new Error("it exists and is not a page of ours");
    replaceFile(path, html);
  } catch (error) {
    throw new Error(`could not write ${path}: ${messageOf(error).split(",")[0]}`);
  }
  console.error(`Wrote ${pathToFileURL(path)}`);
}
