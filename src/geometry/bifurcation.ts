// Whether the latest points fall into two separate groups: a run that is pursuing two things.
import { kmeans } from "ml-kmeans";
import { centroid, cosine, distance, mean, type Point } from "./geometry";

/** How many of the latest steps are searched for a fork. */
export const FORK_SPAN = 24;
const SMALLEST_BRANCH = 3;
/** Centres closer than this are two wordings of one thing, however tight each group is. */
const MIN_SEPARATION = 0.5;
const TIGHT = 0.5;
/** Varied sentences on one subject make a loose group. Two of those count if their subjects are unrelated. */
const LOOSE = { silhouette: 0.3, cosineDistance: 0.88 };
const MIN_OVERLAP = 0.5;
const SEEDS = [1, 2, 3];

export interface BifurcationOptions {
  /** For tool calls, the tool of each vector. Edits and test runs always form two groups, and that is no fork. */
  tools?: readonly string[];
}

export interface Bifurcation {
  type: "PITCHFORK" | "NONE";
  /** From 0 to 1, which is a PITCHFORK. */
  proximity: number;
  /** From -1 to 1: how much nearer points are to their own group than to the other. */
  silhouette: number;
  /** The distance between the two groups' centres. */
  separation: number;
  /** The indices of each group's vectors, the earlier group first. */
  branches: [number[], number[]];
}

/** The best of a few seeded starts, as true for each point that is in the first point's group. */
function split(points: readonly Point[]): boolean[] {
  const rows = points.map((point) => Array.from(point));
  const fits = SEEDS.map((seed) => {
    const { clusters, centroids } = kmeans(rows, 2, { seed });
    return { clusters, error: mean(rows.map((row, i) => distance(row, centroids[clusters[i] ?? 0] ?? row) ** 2)) };
  });
  const { clusters } = fits.reduce((best, fit) => (fit.error < best.error ? fit : best));
  return clusters.map((cluster) => cluster === clusters[0]);
}

/** On squared distances, which for unit vectors are cosine distances. */
function silhouettes(own: Point[], other: Point[]): number[] {
  return own.map((point, i) => {
    const meanTo = (group: Point[]) => mean(group.map((member) => distance(point, member) ** 2));
    const [inside, outside] = [meanTo(own.toSpliced(i, 1)), meanTo(other)];
    return own.length > 1 ? (outside - inside) / (Math.max(inside, outside) || 1) : 0;
  });
}

export function bifurcationOf(vectors: readonly Point[], { tools }: BifurcationOptions = {}): Bifurcation {
  const points = vectors.slice(-FORK_SPAN);
  const offset = vectors.length - points.length;
  const indices = points.map((_, i) => offset + i);
  // k-means cannot seed two centres on one spot.
  if (points.every((point) => distance(point, points[0] ?? point) < 1e-6))
    return { type: "NONE", proximity: 0, silhouette: 0, separation: 0, branches: [indices, []] };

  const inFirst = split(points);
  const groups = <T>(items: readonly T[]): [T[], T[]] => [
    items.filter((_, i) => inFirst[i]),
    items.filter((_, i) => !inFirst[i]),
  ];
  const [a, b] = groups(points);
  const silhouette = mean([...silhouettes(a, b), ...silhouettes(b, a)]);
  const separation = distance(centroid(a), centroid(b));
  const apart = 1 - mean(a.flatMap((point) => b.map((other) => cosine(point, other))));
  const conditions = [
    Math.max(silhouette / TIGHT, Math.min(silhouette / LOOSE.silhouette, apart / LOOSE.cosineDistance)),
    separation / MIN_SEPARATION,
    Math.min(a.length, b.length) / SMALLEST_BRANCH,
    tools ? overlap(...groups(tools.slice(offset))) / MIN_OVERLAP : 1,
  ];
  const proximity = Math.max(0, Math.min(1, ...conditions));
  return { type: proximity === 1 ? "PITCHFORK" : "NONE", proximity, silhouette, separation, branches: groups(indices) };
}

/** From 0 to 1: how far two groups use the same tools in the same proportions. */
function overlap(a: string[], b: string[]): number {
  const share = (group: string[], tool: string) => mean(group.map((used) => Number(used === tool)));
  return [...new Set(a)].reduce((total, tool) => total + Math.min(share(a, tool), share(b, tool)), 0);
}

export interface ForkStep {
  vector: Point;
  /** A state's text, or a call's label. */
  label: string;
  /** What a tool call did, such as "edit" or "run". States in prose have none, or "state". */
  kind?: string;
}

export interface Branch {
  /** Indices into the steps given, in order. */
  steps: number[];
  /** The index of the step nearest to the branch's centre, which names it. */
  typical: number;
}

/** The two branches, the earlier first, or null if the latest steps show no fork. */
export function findFork(steps: readonly ForkStep[]): [Branch, Branch] | null {
  const vectors = steps.map(({ vector }) => vector);
  const { type, branches } = bifurcationOf(vectors, { tools: steps.map(({ kind = "state" }) => kind) });
  if (type === "NONE") return null;
  const branchOf = (indices: number[]): Branch => {
    const centre = centroid(indices.map((i) => vectors[i] ?? []));
    const offset = (i: number) => distance(vectors[i] ?? [], centre);
    return { steps: indices, typical: indices.reduce((best, i) => (offset(i) < offset(best) ? i : best)) };
  };
  return [branchOf(branches[0]), branchOf(branches[1])];
}
