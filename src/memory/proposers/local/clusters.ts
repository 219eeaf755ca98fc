// Sequential k-means with no fixed k: a conversation joins the nearest cluster, or starts one if none is near.

import { decodeVector, dot, encodeVector, type Vector } from "../../../embedding/vector";
import { sum } from "../../../geometry/geometry";
import { addMonths, type Months } from "../../rules/state";
import type { Cluster, Tally } from "../../stores/store";
import { mix, type Reading } from "./reading";
import { termKey } from "./terms";

/** A seed is written in more general words than any conversation, so at first it is given some allowance. */
const UNTRIED_SEED = 0.09;
const SAME_PROJECT = 0.04;
const OTHER_PROJECT = -0.16;
/** A cluster weighs no more than this against a newcomer, so that it follows the work as that changes. */
const INERTIA = 40;
const HOME_SHARE = 0.6;
const MAX_TERMS = 60;
const MAX_NAMES = 8;

/** Each ingest compares every cluster several times, and all but one are as they were for the last. */
const centres = new Map<string, Vector>();
const MAX_CENTRES = 1000;

function centreOf({ vector }: Cluster): Vector {
  if (centres.size > MAX_CENTRES) centres.clear();
  const centre = centres.get(vector) ?? decodeVector(vector);
  centres.set(vector, centre);
  return centre;
}

export function clusterOf({ vector, terms, project, title }: Reading, joined: number, months: Months = {}): Cluster {
  const once = (names: string[]): Tally => names.map((name) => [name, 1]);
  return {
    vector: encodeVector(vector),
    length: 1,
    size: 1,
    joined,
    terms: once(terms),
    projects: once(project ? [project] : []),
    titles: title ? [{ ...title, project }] : [],
    months,
  };
}

/** How alike their conversations are. Sharing a project counts for it, and having different ones against. */
export function likeness(a: Cluster, b: Cluster): number {
  // The plain cosine favours a broad cluster, whose centre is near everything; the mean over pairs, a narrow one.
  const subject = centreLikeness(a, b) * Math.sqrt(a.length * b.length);
  // A basin that someone named is a subject, whichever project it comes up in.
  if (a.named || b.named) return subject + UNTRIED_SEED / Math.sqrt(Math.max(a.size, b.size));
  if (a.projects.length === 0 || b.projects.length === 0) return subject;
  const shareOf = ({ projects }: Cluster, name: string) =>
    (projects.find(([other]) => other === name)?.[1] ?? 0) / sum(projects.map(([, times]) => times));
  const shared = sum(a.projects.map(([name]) => Math.min(shareOf(a, name), shareOf(b, name))));
  return subject + OTHER_PROJECT + (SAME_PROJECT - OTHER_PROJECT) * shared;
}

/** The project that most of its conversations were in, if there is one. */
export const homeOf = ({ projects, size }: Cluster): string | undefined =>
  projects.find(([, times]) => times >= size * HOME_SHARE)?.[0];

export const shareHome = (a: Cluster, b: Cluster): boolean => homeOf(a) !== undefined && homeOf(a) === homeOf(b);

/** How alike their subjects are on the whole, however broad each is. */
export const centreLikeness = (a: Cluster, b: Cluster): number => dot(centreOf(a), centreOf(b));

/** The others, the most alike first. */
export const neighbours = (cluster: Cluster, clusters: Cluster[]) =>
  clusters
    .filter((other) => other !== cluster)
    .map((other) => ({ cluster: other, likeness: likeness(cluster, other) }))
    .sort((a, b) => b.likeness - a.likeness);

/** Adds the conversations of `other` to `cluster`. */
export function absorb(cluster: Cluster, other: Cluster): void {
  const [own, added] = [Math.min(cluster.size, INERTIA), Math.min(other.size, INERTIA)];
  const mean = mix(
    decodeVector(cluster.vector),
    (cluster.length * own) / (own + added),
    decodeVector(other.vector),
    (other.length * added) / (own + added),
  );
  cluster.vector = encodeVector(mean);
  cluster.length = Math.sqrt(dot(mean, mean));
  cluster.size += other.size;
  cluster.joined = Math.max(cluster.joined, other.joined);
  cluster.terms = addTallies(cluster.terms, other.terms, MAX_TERMS, termKey);
  cluster.projects = addTallies(cluster.projects, other.projects, MAX_NAMES);
  const { titles } = other;
  cluster.titles = [...titles, ...cluster.titles.filter(({ text }) => !titles.some((title) => title.text === text))];
  cluster.months = addMonths(cluster.months, other.months);
}

/** Half the places go to the latest, or a full tally would drop each new entry before it could be seen twice. */
function addTallies(old: Tally, added: Tally, limit: number, keyOf = (text: string) => text): Tally {
  const totals = new Map<string, Tally[number]>();
  for (const [text, times] of [...added, ...old]) {
    const [spelling, before] = totals.get(keyOf(text)) ?? [text, 0];
    totals.set(keyOf(text), [text === text.toLowerCase() ? text : spelling, before + times]);
  }
  const latestFirst = [...totals.values()];
  const commonest = latestFirst.toSorted((a, b) => b[1] - a[1]).slice(0, limit / 2);
  return [...commonest, ...latestFirst.filter((entry) => !commonest.includes(entry))].slice(0, limit);
}
