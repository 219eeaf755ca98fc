// A trap is a mistake that several sessions made, with what got past it.
import { sum } from "../../geometry/geometry";
import { code, hash, quote } from "../../text/text";
import {
  groupBy,
  MIN_SESSIONS,
  type Mistake,
  mergeDigests,
  projectsOf,
  type SessionDigest,
  type Sighting,
} from "./digest";
import { exampleText } from "./lint-fixes";
import { usualMessage } from "./usual-message";

export interface Trap {
  id: string;
  /** Null if it belongs to the machine, and so to every project. */
  project: string | null;
  kind: Mistake["kind"];
  subject: Mistake["subject"];
  /** What goes wrong, and what got past it. Each is one sentence that is safe in a prompt. */
  problem: string;
  remedy: string;
  /** Oldest first. */
  sessions: Sighting[];
  /** How often it was met, and how many steps that took in all. */
  times: number;
  steps: number;
  /** The hashes of its error lines, on the latest occasions that differed. */
  errors: number[][];
  /** So many later sessions have not met it that it is probably gone. */
  faded: boolean;
}

type Occurrence = Mistake & Sighting;

/** A trap fades after this many sessions without it, or if it was always rare, this many of its usual gaps. */
const QUIET_SESSIONS = 10;
const QUIET_GAPS = 4;
const MAX_ERROR_SETS = 3;
/** Any machine may lack these, so their names tell nothing of a project. */
const STANDARD_PROGRAM =
  /^(?:python[\d.]*|pip\d?|node|timeout|rg|fd|jq|yq|tree|wget|curl|gh|docker(?:-compose)?|sha\d+sum|md5sum|realpath|nproc|tac|watch|sudo|bc|xxd|netstat|lsof)$/;
/** A path, a host or an address. */
const PLACE = /\S*[\w~.][/\\]\S*|(?<!\S)[/\\]\S+|\S*\w[.@:]\w\S*/g;

export const trapId = (key: string, project: string | null): string => `trap-${hash(`${project} ${key}`).toString(36)}`;

/** Those met in most sessions come first. Faded ones are included, and marked. */
export function findTraps(digests: SessionDigest[]): Trap[] {
  const sessions = mergeDigests(digests).filter(({ worked }) => worked);
  const occurrences = sessions.flatMap(({ sessionId, project, at, mistakes }) =>
    mistakes.map((mistake) => ({ ...mistake, sessionId, project, at })),
  );
  return groupBy(occurrences, ({ key }) => key)
    .flatMap((same) => {
      const ofMachine = asOfMachine(same);
      const general = ofMachine && trapOf(ofMachine, null, sessions);
      if (general) return [general];
      return projectsOf(same).flatMap((project) => {
        const isHere = (item: Sighting) => item.project === project;
        return trapOf(same.filter(isHere), project, sessions.filter(isHere)) ?? [];
      });
    })
    .sort((a, b) => b.sessions.length - a.sessions.length || b.steps - a.steps);
}

/** The occurrences with all that could tell of a project taken out, if the mistake belongs to the machine. */
function asOfMachine(same: Occurrence[]): Occurrence[] | undefined {
  const [first] = same;
  if (!first || first.kind === "path" || first.kind === "lint") return undefined;
  if (first.kind === "shell") return same;
  const projects = projectsOf(same);
  const isStandard = first.kind === "program" && STANDARD_PROGRAM.test(first.subject);
  if (projects.length < 2 && !isStandard) return undefined;

  const names = projects
    .map((project) => project.split(/[\\/]/).at(-1)?.toLowerCase() ?? "")
    .filter((name) => name.length > 2);
  const tells = (text: string) => text.search(PLACE) >= 0 || names.some((name) => text.toLowerCase().includes(name));
  if (tells(first.subject) && !isStandard) return undefined;
  const isShared = (has: (other: Occurrence) => boolean) => projectsOf(same.filter(has)).length > 1;
  // Another program of the same name, such as python3, is the machine's. A launcher may be one project's.
  const isSwap = (fix: string) => isStandard && !/`\S+ [^`]*`/.test(fix);
  const fixes = new Set(same.flatMap(({ fix }) => fix ?? []));
  const general = [...fixes].filter((fix) => !tells(fix) && (isSwap(fix) || isShared((other) => other.fix === fix)));
  const masked = (line: string) =>
    line.replace(/\S+/g, (word) => (!tells(word) && isShared((other) => other.line.includes(word)) ? word : "…"));
  // Only the latest line is quoted for a fix, and masking compares it with all the others.
  const quoted = new Set(general.map((fix) => same.findLast((other) => other.fix === fix)));
  return same.map((one) => ({
    ...one,
    line: quoted.has(one) ? masked(one.line) : "",
    fix: one.fix !== undefined && general.includes(one.fix) ? one.fix : undefined,
  }));
}

const sessionsOf = (same: Occurrence[]): Sighting[] => [
  ...new Map(same.map(({ sessionId, project, at }) => [sessionId, { sessionId, project, at }])).values(),
];

/** Of the occurrences that agree on something, those from the most sessions; the latest, if it is a draw. */
function commonest(same: Occurrence[], keyOf: (one: Occurrence) => string): Occurrence[] {
  const groups = groupBy(same.toReversed(), keyOf).map((group) => ({ group, size: sessionsOf(group).length }));
  return groups.sort((a, b) => b.size - a.size)[0]?.group ?? [];
}

function trapOf(same: Occurrence[], project: string | null, scope: SessionDigest[]): Trap | undefined {
  const sessions = sessionsOf(same);
  if (sessions.length < MIN_SESSIONS) return undefined;
  const agreeing = commonest(
    same.filter(({ fix }) => fix),
    ({ fix = "" }) => fix,
  );
  const [latest] = agreeing;
  // After an error of no known kind, what came next may have been chance, unless it worked twice.
  if (!latest?.fix || (latest.kind === "command" && sessionsOf(agreeing).length < 2)) return undefined;
  const errorSets = groupBy(same.toReversed(), ({ errors }) => errors.join()).map(([one]) => one?.errors ?? []);
  return {
    id: trapId(latest.key, project),
    project,
    kind: latest.kind,
    subject: latest.subject,
    problem: problemOf(
      latest.kind === "lint" ? { ...latest, line: usualMessage(same.map(({ line }) => line)) } : latest,
    ),
    remedy: `${exampleText(same.flatMap(({ example }) => example ?? [])) ?? latest.fix}.`,
    sessions,
    times: same.length,
    steps: Math.round(sum(same.map(({ cost }) => cost))),
    errors: errorSets.filter((errors) => errors.length > 0).slice(0, MAX_ERROR_SETS),
    faded: hasFaded(sessions, scope),
  };
}

function problemOf({ kind, subject, line }: Mistake): string {
  if (kind === "shell") return `The shell is zsh, which refuses ${subject}.`;
  if (kind === "program") return `${code(subject)} is not installed, or not on the PATH.`;
  if (kind === "path") return `${code(subject)} does not exist.`;
  if (kind === "lint")
    return `New code keeps tripping the lint rule ${code(subject)}${line && `: ${quote(line, 100)}`}.`;
  return `${code(subject)} fails with ${quote(line)}.`;
}

function hasFaded(met: Sighting[], scope: SessionDigest[]): boolean {
  const placeOf = (sighting?: Sighting) => scope.findIndex(({ sessionId }) => sessionId === sighting?.sessionId);
  const [first, last] = [placeOf(met[0]), placeOf(met.at(-1))];
  const usualGap = (last - first) / (met.length - 1);
  return scope.length - 1 - last >= Math.max(QUIET_SESSIONS, QUIET_GAPS * usualGap);
}
