// The commands that really run a project's tests, linter, formatter and build.
import { CHECK_KINDS, type CheckRun, groupBy, mergeDigests, projectsOf, type SessionDigest } from "./digest";

export interface ProjectCheck extends Pick<CheckRun, "kind" | "command" | "folder"> {
  project: string;
  /** How many of the project's recent sessions ran it. */
  sessions: number;
}

/** Only so many of the latest sessions that ran any check count, so that a command that was replaced drops out. */
const RECENT_SESSIONS = 40;
const MIN_SESSIONS = 2;
const MIN_RECENT_SHARE = 0.1;
/** Beside the usual command of a kind, another is listed if it has this share of its sessions. */
const MIN_SHARE = 0.25;
const MAX_PER_KIND = 3;

/** By project and kind, the most used first. */
export function findChecks(digests: SessionDigest[]): ProjectCheck[] {
  const sessions = mergeDigests(digests).filter(({ checks }) => checks.length > 0);
  return projectsOf(sessions).flatMap((project) => {
    const recent = sessions.filter((session) => session.project === project).slice(-RECENT_SESSIONS);
    const runs = recent.flatMap(({ checks }) => checks);
    const needed = Math.max(MIN_SESSIONS, MIN_RECENT_SHARE * recent.length);
    return CHECK_KINDS.flatMap((kind) =>
      usual(
        runs.filter((run) => run.kind === kind),
        needed,
      ).map((check) => ({ project, ...check })),
    );
  });
}

function usual(runs: CheckRun[], needed: number): Omit<ProjectCheck, "project">[] {
  const proven = groupBy(runs, ({ folder, command }) => `${folder}\n${command}`)
    .filter((same) => same.length >= needed && same.some(({ passed }) => passed))
    .sort((a, b) => b.length - a.length);
  const whole = proven.filter(([run]) => !run?.narrow);
  const chosen = whole.length > 0 ? whole : proven.slice(0, 1);
  return chosen
    .filter((same) => same.length >= MIN_SHARE * (chosen[0]?.length ?? 0))
    .slice(0, MAX_PER_KIND)
    .flatMap((same) =>
      same.slice(0, 1).map(({ kind, command, folder }) => ({ kind, command, folder, sessions: same.length })),
    );
}
