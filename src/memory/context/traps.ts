// The traps that apply in a folder.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { contains } from "../../files/folders";
import { projectOf } from "../../files/projects";
import type { Lessons, TrapSummary } from "../lessons/summary";
import { readLessons } from "../stores/lessons-file";
import { readOldTraps } from "../stores/old-traps";

type Report = (error: unknown) => void;

/** The machine's and the project's, or with no folder, every project's. `lessons` are those of the same folder. */
export function trapsIn(
  folder: string | undefined,
  report: Report,
  lessons: Lessons = readLessons(folder),
): TrapSummary[] {
  const isWanted = (began: string) =>
    folder === undefined || projectOf(began) === projectOf(folder) || isPlainParent(began, folder);
  return [...lessons.traps, ...readOldTraps(isWanted, report)];
}

/** Outside a repository, a project takes in the folders below it. */
const isPlainParent = (parent: string, folder: string) =>
  contains(parent, folder) && !contains(parent, homedir()) && !existsSync(join(projectOf(folder), ".git"));
