// Which entries under "projects" apply to a folder. A linked work tree has its own path, and its repository's too.
import { covers, realFolder } from "../files/folders";
import { inMainWorkTree, workTreeOf } from "../files/projects";
import type { ProjectEntry } from "./config";
import type { Mode } from "./values";

export function projectSettings(entries: ProjectEntry[], folder: string | undefined): { mode?: Mode; mute: string[] } {
  if (folder === undefined || entries.length === 0) return { mute: [] };
  const nearestFirst = (place: string) =>
    entries
      .filter((entry) => covers(entry.folder, place))
      .sort((a, b) => realFolder(b.folder).length - realFolder(a.folder).length);
  const inMain = inMainWorkTree(folder);
  const here = nearestFirst(folder);
  const there = inMain === folder ? here : nearestFirst(inMain);
  const mute = [...here, ...there].flatMap((entry) => entry.mute);

  const own = here.find((entry) => entry.mode);
  const shared = there.find((entry) => entry.mode);
  if (own?.mode === "off" || shared?.mode === "off") return { mode: "off", mute };
  // An entry for the work tree itself is nearer than the repository's. One for a folder around it is not.
  const isOwnNearer = own && own !== shared && covers(workTreeOf(folder), realFolder(own.folder));
  return { mode: (isOwnNearer ? own : (shared ?? own))?.mode, mute };
}
