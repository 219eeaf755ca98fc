// `attractor context`. It changes nothing, and loads nothing that it was not asked for.

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, relative } from "node:path";
import { workingProject } from "../../clients/surroundings";
import { readText } from "../../files/files";
import { contains } from "../../files/folders";
import { projectOf } from "../../files/projects";
import { count } from "../../text/text";
import { LINT_PASSED } from "../lessons/digest";
import type { HabitSummary, Lessons, TrapSummary } from "../lessons/summary";
import { checkLines, habitLine, trapLine } from "../lessons/wording";
import { emptyState, type MemoryState } from "../rules/state";
import { MEMORY_VERSION, stateSchema } from "../stores/format";
import { readLessons } from "../stores/lessons-file";
import { memoryPath, usesWorker } from "../stores/location";
import { contextBlock } from "./block";
import { trapsIn } from "./traps";

const MAX_HABITS = 5;
const MAX_LESSER_HABITS = 3;
const MANY_PROJECTS = 3;
const MAX_TRAPS = 10;
const MAX_LINT_RULES = 5;

export interface ContextOptions {
  /** The block's greatest length. By default, 4,000 characters. */
  maxChars?: number;
  /** Adds a session's regime: the one with this id or, for `true`, the current one. */
  session?: string | boolean;
  /** Adds this project's traps. */
  traps?: boolean;
  /** Keeps to this project's basins and habits, and adds its checks. */
  project?: boolean;
  /** Where "this project" is. By default the folder that the client names, or else the working directory. */
  folder?: string;
}

export async function currentState(): Promise<MemoryState> {
  if (usesWorker()) return (await import("../service/remote")).remoteService().state();
  // Not through the file store, whose lock takes longer to load than all of this takes to run.
  const text = readText(memoryPath());
  if (text === undefined) return emptyState();
  try {
    const { version, state } = JSON.parse(text);
    if (version === MEMORY_VERSION) return stateSchema.parse(state);
  } catch {
    // The file store says what is wrong with it.
  }
  return (await (await import("../stores/file-store")).fileStore.read()).state;
}

export async function contextOf(state: MemoryState, options: ContextOptions = {}) {
  const { maxChars, session, project, folder = workingProject() } = options;
  const lessons = readLessons(folder);
  const here = project ? lessons.projects[0]?.project : undefined;
  const habits = mainHabits(lessons.habits, here);
  const checks = project ? lessons.checks : undefined;
  const traps = options.traps ? mainTraps(trapsIn(folder, raise, lessons)) : undefined;
  const regime = session
    ? (await import("./session")).sessionRegime(session === true ? undefined : session, folder)
    : undefined;
  const text = contextBlock(state, {
    maxChars,
    projects: project ? namesOf(folder, lessons) : undefined,
    habits: habits.map((habit) => habitLine(habit, here)),
    session: regime?.lines,
    checks: checks && checkLines(checks),
    traps: traps?.map(
      (trap) =>
        `${trapLine(trap)} (${count(trap.sessions, "session")}${trap.project === null ? " on this machine" : ""})`,
    ),
  });
  return { text, habits, checks, session: regime?.status, traps: traps?.map(trapLine) };
}

/** The block for a session that is starting. A Worker that cannot be reached costs it only the basins. */
export async function startingContext(
  folder: string | undefined,
  report: (error: unknown) => void,
): Promise<string | undefined> {
  const state = await currentState().catch((error: unknown) => {
    report(error);
    return emptyState();
  });
  return (await contextOf(state, { project: true, traps: true, folder })).text || undefined;
}

const raise = (error: unknown) => {
  throw error;
};

/**
 * In a project: its own habits in its own words, and those that the user has everywhere. Jobs that the user hands out
 * change little of what an agent does, and other projects' habits may not hold here, so they are given only if there
 * is nothing else.
 */
function mainHabits(all: HabitSummary[], project: string | undefined): HabitSummary[] {
  const ownOf = ({ local }: HabitSummary) => local.find((own) => own.project === project);
  const applies = ({ projects }: HabitSummary) =>
    project === undefined || projects.length >= MANY_PROJECTS || projects.every((other) => other === project);
  const main = all.filter((habit) => !habit.task && (ownOf(habit) || applies(habit)));
  const shown = main.length > 0 ? main.slice(0, MAX_HABITS) : all.slice(0, MAX_LESSER_HABITS);
  return shown.map((habit) => ({ ...habit, text: ownOf(habit)?.text ?? habit.text }));
}

/** Of lint rules, only a few: not those whose message is mostly gaps, and first those that have an example. */
function mainTraps(traps: TrapSummary[]): TrapSummary[] {
  const gapsIn = ({ problem }: TrapSummary) => problem.split("…").length - 1;
  const isVague = (trap: TrapSummary) => gapsIn(trap) > 0 && trap.remedy.startsWith(LINT_PASSED);
  const rules = traps
    .filter((trap) => trap.kind === "lint" && gapsIn(trap) < 2)
    .sort((a, b) => Number(isVague(a)) - Number(isVague(b)))
    .slice(0, MAX_LINT_RULES);
  return traps.filter((trap) => trap.kind !== "lint" || rules.includes(trap)).slice(0, MAX_TRAPS);
}

/** A basin knows its projects by name alone. Outside a repository, we may be anywhere inside the project. */
function namesOf(folder: string, { projects }: Lessons): string[] {
  const top = projects[0]?.project ?? projectOf(folder);
  if (projects.length > 0 || existsSync(join(top, ".git"))) return [basename(top)];
  return (contains(homedir(), top) ? relative(homedir(), top) : top).split(/[\\/]/);
}
