// The lessons as they are kept for reading: with counts and dates in place of lists of sessions.
import { addMonths, type Months, monthOf } from "../rules/state";
import { findChecks, type ProjectCheck } from "./checks";
import { groupBy, projectsOf, type SessionDigest, type Sighting } from "./digest";
import { type Habit, habitsOf, type RequestGroup } from "./habits";
import { findTraps, type Trap } from "./traps";

/** In how many sessions something was met, and when the first and the last of them were. */
export interface Seen {
  sessions: number;
  first: string;
  last: string;
}

export type TrapSummary = Omit<Trap, "sessions" | "faded" | "subject"> & Seen;
export type HabitSummary = Omit<Habit, "sessions"> & Seen & { projects: string[] };

export interface Lessons {
  /** The most telling first. */
  habits: HabitSummary[];
  /** Those met in most sessions first, and none that has faded. */
  traps: TrapSummary[];
  checks: ProjectCheck[];
  /** Each project's sessions, month by month. */
  projects: { project: string; months: Months }[];
}

const MAX_HABITS = 50;
const MAX_TRAPS_PER_PROJECT = 30;

const timeOf = (sighting?: { at: number }) => new Date(sighting?.at ?? 0).toISOString();

const seenIn = (sessions: Sighting[]): Seen => ({
  sessions: sessions.length,
  first: timeOf(sessions[0]),
  last: timeOf(sessions.at(-1)),
});

export function summarise(sessions: SessionDigest[], groups: RequestGroup[]): Lessons {
  const live = findTraps(sessions).flatMap(({ faded, subject: _, ...trap }) =>
    faded ? [] : { ...trap, ...seenIn(trap.sessions) },
  );
  const kept = new Set(
    groupBy(live, ({ project }) => project ?? "").flatMap((traps) => traps.slice(0, MAX_TRAPS_PER_PROJECT)),
  );
  const monthsOf = (project: string) =>
    sessions
      .filter((session) => session.project === project)
      .reduce<Months>((months, session) => addMonths(months, { [monthOf(timeOf(session))]: 1 }), {});
  return {
    habits: habitsOf(groups)
      .slice(0, MAX_HABITS)
      .map((habit) => ({ ...habit, ...seenIn(habit.sessions), projects: projectsOf(habit.sessions) })),
    traps: live.filter((trap) => kept.has(trap)),
    checks: findChecks(sessions),
    projects: projectsOf(sessions).map((project) => ({ project, months: monthsOf(project) })),
  };
}
