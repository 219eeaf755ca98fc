// What one session holds that may recur in others. It is small, plain and redacted.

export interface SessionDigest {
  /** A subagent's digest has the id of its session, and the two count as one. */
  sessionId: string;
  /** The repository, as `projectOf` gives it. */
  project: string | null;
  /** Of its last event, in milliseconds since 1970. */
  at: number;
  /** Whether any tool was called. A session that only talked could meet no trap. */
  worked: boolean;
  mistakes: Mistake[];
  checks: CheckRun[];
  requests: UserRequest[];
}

export const MISTAKE_KINDS = ["shell", "program", "path", "lint", "tool", "command"] as const;

/** A failure that another session might make too. */
export interface Mistake {
  /** The same in each copy and fork of the session. */
  id: number;
  /** The same wherever the mistake is made. */
  key: string;
  kind: (typeof MISTAKE_KINDS)[number];
  /** The program, path, lint rule or tool that it is about. */
  subject: string;
  /** The error, as it was printed. */
  line: string;
  /** The hashes by which the monitor knows this failure. */
  errors: number[];
  /** What got past it, as a phrase that is safe in a prompt. */
  fix?: string;
  /** For a lint rule, a line that tripped it. */
  example?: ChangedLine;
  /** How many steps were spent on it before the one that worked. */
  cost: number;
}

/** A line of source that an edit took out, and the one that it put there if that was all. */
export interface ChangedLine {
  before: string;
  after?: string;
}

export const LINT_PASSED = "Lint passed after an edit";

export const CHECK_KINDS = ["test", "lint", "format", "build"] as const;

export interface CheckRun {
  kind: (typeof CHECK_KINDS)[number];
  command: string;
  /** Where it ran, from the top of the work tree; empty for the top itself. */
  folder: string;
  /** It names particular files or tests. */
  narrow: boolean;
  /** It ended well at least once, so its failures were the code's. */
  passed: boolean;
}

/** One sentence of a prompt or of the reason for a refusal, which may be a habit. */
export interface UserRequest {
  /** The same in each copy and fork of the session. */
  id: number;
  text: string;
  /** It is about how to work, and not about what to build, whichever project it was said in. */
  general: boolean;
  /** It corrected the agent, or said what to do always or never. */
  firm: boolean;
  /** It began the session, answers something from outside such as a review, or publishes: no agent should do it unasked. */
  task: boolean;
}

/** A session that met a lesson. */
export interface Sighting {
  sessionId: string;
  project: string | null;
  at: number;
}

/** Twice may be chance. */
export const MIN_SESSIONS = 3;

export const projectsOf = (sightings: Sighting[]): string[] => [
  ...new Set(sightings.flatMap(({ project }) => project ?? [])),
];

export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return [...groups.values()];
}

/** One digest for each session, oldest first. What a copy or a fork repeats is counted where it was first seen. */
export function mergeDigests(digests: SessionDigest[]): SessionDigest[] {
  const seen = new Set<number>();
  const unseen = <T extends { id: number }>(items: T[]) => items.filter(({ id }) => !seen.has(id) && seen.add(id));
  const sessions = new Map<string, SessionDigest>();
  for (const digest of digests) {
    const known = sessions.get(digest.sessionId);
    const runs = groupBy(
      [...(known?.checks ?? []), ...digest.checks],
      ({ folder, command }) => `${folder}\n${command}`,
    );
    sessions.set(digest.sessionId, {
      sessionId: digest.sessionId,
      project: known?.project ?? digest.project,
      at: Math.max(known?.at ?? 0, digest.at),
      worked: digest.worked || (known?.worked ?? false),
      mistakes: [...(known?.mistakes ?? []), ...unseen(digest.mistakes)],
      checks: runs.flatMap((same) => same.find(({ passed }) => passed) ?? same.slice(0, 1)),
      requests: [...(known?.requests ?? []), ...unseen(digest.requests)],
    });
  }
  return [...sessions.values()].sort((a, b) => a.at - b.at);
}
