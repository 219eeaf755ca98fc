// A habit is something that the user has asked for in several sessions, in whatever words.
import { dot, type Embed, unit, type Vector } from "../../embedding/vector";
import { sum } from "../../geometry/geometry";
import { hash } from "../../text/text";
import { MIN_SESSIONS, mergeDigests, projectsOf, type SessionDigest, type Sighting, type UserRequest } from "./digest";
import { isJob } from "./requests";

interface Wording extends Pick<UserRequest, "text" | "general"> {
  vector: Vector;
  /** How often it was used, and where. */
  times: number;
  projects: string[];
}

/** Requests that mean much the same. */
export interface RequestGroup {
  id: string;
  /** The direction of their mean, which stops moving once the group is removed. */
  vector: Vector;
  /** One for each session. */
  sightings: (Sighting & Pick<UserRequest, "general" | "firm" | "task">)[];
  /** How the user put it, the best first. */
  wordings: Wording[];
  /** The user does not want it. It stays, to take in whatever else would bring it back. */
  removed?: boolean;
}

export interface Habit {
  id: string;
  /** One of the user's own wordings, redacted. */
  text: string;
  /** It is often a job that the user hands out, and not something that an agent could have done unasked. */
  task: boolean;
  /** Oldest first. */
  sessions: Sighting[];
  /** The projects where it would be a habit by their own sessions alone, each with a wording that was used there. */
  local: { project: string; text: string; sessions: number }[];
}

/** Cosines. Wordings of one request are above the first, and requests on one theme above the second. */
const SAME = 0.68;
const RELATED = 0.62;
const MIN_WORDINGS = 4;
const MAX_WORDINGS = 12;
const ASKS =
  /^(?:(?:can|could|would|do) (?:you|we)|please|let['’]?s|always|never|don['’]?t|make|use|run|add|commit|rebase|keep|fix|check|update|write)\b/i;
/** It points at something that a later reader cannot see, or tells how things stand. */
const OF_THE_MOMENT =
  /\b(?:the (?:new|other|last|same)|another|again|as well|(?:is|are) (?:\w+ )?\w+ing)\b|^(?!.*\balways\b).* first\W*$/i;

/** What is embedded for a request: without the courtesies, which would make any two polite requests alike. */
const embeddedText = ({ text }: Pick<UserRequest, "text">): string =>
  text
    .toLowerCase()
    .replace(
      /\b(?:(?:can|could|would) (?:you|we)|please|let['’]?s|maybe|just|also|now|again)\b|[^\p{L}\p{M}\d' ]/gu,
      " ",
    )
    .replace(/\s+/g, " ")
    .trim();

/** The vector of each request, by its `embeddedText`. */
export async function embedRequests(digests: SessionDigest[], embed: Embed): Promise<Map<string, Vector>> {
  const vectors = new Map<string, Vector>();
  for (const text of digests.flatMap(({ requests }) => requests.map(embeddedText))) {
    if (!vectors.has(text)) vectors.set(text, await embed(text));
  }
  return vectors;
}

/** The groups after these sessions' requests have joined them. One that has no vector is passed over. */
export function groupRequests(
  known: RequestGroup[],
  digests: SessionDigest[],
  vectors: Map<string, Vector>,
): RequestGroup[] {
  const groups = known.map((group) => ({ ...group }));
  for (const { sessionId, project, at, requests } of digests) {
    for (const { id, text, ...traits } of requests) {
      const vector = vectors.get(embeddedText({ text }));
      if (!vector) continue;
      const sighting = { sessionId, project, at, ...traits };
      const wording = {
        text,
        general: traits.general,
        vector,
        times: 1,
        projects: projectsOf([sighting]),
      };
      const group = nearest(groups, vector);
      if (!group)
        groups.push({
          id: `habit-${hash(String(id)).toString(36)}`,
          vector,
          sightings: [sighting],
          wordings: [wording],
        });
      else if (!group.removed) join(group, sighting, wording);
    }
  }
  return groups;
}

function nearest(groups: RequestGroup[], vector: Vector): RequestGroup | undefined {
  let best: RequestGroup | undefined;
  let bestLikeness = SAME;
  for (const group of groups) {
    const likeness = dot(group.vector, vector);
    if (likeness >= bestLikeness) [best, bestLikeness] = [group, likeness];
  }
  return best;
}

function join(group: RequestGroup, sighting: RequestGroup["sightings"][number], wording: Wording) {
  const size = group.sightings.length;
  if (!group.sightings.some(({ sessionId }) => sessionId === sighting.sessionId)) {
    group.sightings = [...group.sightings, sighting];
    group.vector = unit(group.vector.map((value, i) => value * size + (wording.vector[i] ?? 0)));
  }
  const same = group.wordings.find(({ text }) => text === wording.text);
  const projects = [...new Set([...(same?.projects ?? []), ...wording.projects])];
  const others = group.wordings.filter((other) => other !== same);
  const wordings = [...others, { ...wording, times: 1 + (same?.times ?? 0), projects }];
  // The best is near the centre, is often used, asks for something, names nothing particular, and can be understood alone.
  const merit = ({ text, general, vector, times }: Wording) =>
    dot(vector, group.vector) +
    0.1 * Math.log2(times) +
    (ASKS.test(text) ? 0.1 : 0) +
    (general ? 0.2 : 0) +
    (standsAsRule(text) ? 0.1 : 0) +
    0.03 * Math.min(7, text.split(" ").length);
  wordings.sort((a, b) => merit(b) - merit(a));
  const isBestSomewhere = (one: Wording) => one.projects.some((project) => bestIn(project, wordings) === one);
  group.wordings = wordings.filter((one, i) => i < MIN_WORDINGS || isBestSomewhere(one)).slice(0, MAX_WORDINGS);
}

const bestIn = (project: string, wordings: Wording[]) => wordings.find(({ projects }) => projects.includes(project));

const standsAsRule = (text: string) => !OF_THE_MOMENT.test(text) && !isJob(text);

/** A group drifts as it grows, so a project's requests in it count only if one of them agrees with its best wording. */
function localHabits({ sightings, wordings }: RequestGroup): Habit["local"] {
  const [best] = wordings;
  const usable = wordings.filter(({ text, vector }) => best && dot(vector, best.vector) >= SAME && standsAsRule(text));
  return projectsOf(sightings).flatMap((project) => {
    const sessions = sightings.filter((sighting) => sighting.project === project).length;
    const text = bestIn(project, usable)?.text;
    return text && sessions >= MIN_SESSIONS ? { project, text, sessions } : [];
  });
}

export function isHabit({ sightings, removed }: RequestGroup): boolean {
  if (removed || sightings.length < MIN_SESSIONS) return false;
  // What is said in several projects cannot be about one feature.
  return sightings.filter(({ general }) => general).length * 2 >= sightings.length || projectsOf(sightings).length > 1;
}

/** A correction says more of what the user wants than a task does. */
const weightOf = ({ sightings }: RequestGroup) =>
  sum(sightings.map(({ firm, task }) => (task ? 0.1 : 1) * (firm ? 2 : 1)));

/** The most telling first. Of several on one theme, only the first is given. */
export function habitsOf(groups: RequestGroup[]): Habit[] {
  const taken = groups.filter(({ removed }) => removed);
  const habits: Habit[] = [];
  for (const group of groups.filter(isHabit).sort((a, b) => weightOf(b) - weightOf(a))) {
    const text = group.wordings[0]?.text;
    if (!text || taken.some(({ vector }) => dot(vector, group.vector) >= RELATED)) continue;
    taken.push(group);
    const sessions = group.sightings.map(({ sessionId, project, at }) => ({ sessionId, project, at }));
    const task = group.sightings.filter((sighting) => sighting.task).length * 3 > sessions.length;
    habits.push({
      id: group.id,
      text,
      task,
      sessions: sessions.sort((a, b) => a.at - b.at),
      local: localHabits(group),
    });
  }
  return habits;
}

/** `vectors` come from `embedRequests`. */
export const findHabits = (digests: SessionDigest[], vectors: Map<string, Vector>): Habit[] =>
  habitsOf(groupRequests([], mergeDigests(digests), vectors));
