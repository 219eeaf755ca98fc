// Where Claude Code saves its transcripts.
import { basename, dirname, join } from "node:path";
import { listDir } from "../../files/files";
import { realFolder } from "../../files/folders";
import { clientDir } from "./environment";

export const projectsDir = (): string => join(clientDir(), "projects");

const MAX_FOLDER_NAME = 200;

/** The client sees its folder with symbolic links resolved. Two folders may have the same flattened name. */
const flattened = (folder: string) => realFolder(folder).replace(/[^a-zA-Z0-9]/g, "-");

/** Where the client keeps the transcripts of sessions started in `project`. */
export function transcriptsDir(project: string): string {
  const name = flattened(project);
  if (name.length <= MAX_FOLDER_NAME) return join(projectsDir(), name);
  const units = realFolder(project).split("");
  const digest = units.reduce((value, unit) => (Math.imul(value, 31) + unit.charCodeAt(0)) | 0, 0);
  return join(projectsDir(), `${name.slice(0, MAX_FOLDER_NAME)}-${Math.abs(digest).toString(36)}`);
}

export function foldersFor(places: string[]): string[] {
  const prefixes = places.map((place) => flattened(place).slice(0, MAX_FOLDER_NAME));
  const names = listDir(projectsDir()).filter((name) => prefixes.some((prefix) => name.startsWith(prefix)));
  return names.map((name) => join(projectsDir(), name));
}

export function subagentFiles(path: string): string[] {
  const folder = join(dirname(path), basename(path, ".jsonl"), "subagents");
  // Other journals live beside them.
  const names = path.endsWith(".jsonl") ? listDir(folder).filter((name) => /^agent-.*\.jsonl$/.test(name)) : [];
  return names.sort().map((name) => join(folder, name));
}
