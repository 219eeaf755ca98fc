// Finds programs from the PATH alone. Given a bare name, Windows tries the working folder first, and so does any system
// for a relative entry in the PATH. That would run a program from whichever repository we are in.
import nodePath from "node:path";
import which from "which";

/** The places to look in, in order. `paths` is for another system's spelling. */
export const candidates = (name: string, searchPath: string, paths = nodePath): string[] =>
  searchPath
    .split(paths.delimiter)
    .map((folder) => folder.replace(/^"(.*)"$/, "$1"))
    .filter((folder) => paths.isAbsolute(folder))
    .map((folder) => paths.join(folder, name));

/** Every program of this name, the one that would run first. On Windows it may have any extension in PATHEXT. */
export const findPrograms = (name: string, searchPath = process.env.PATH ?? ""): string[] =>
  candidates(name, searchPath).flatMap((path) => which.sync(path, { nothrow: true }) ?? []);
