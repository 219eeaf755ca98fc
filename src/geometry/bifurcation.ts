// A fork: two approaches that are both still alive. The latest steps fall into two groups that take turns,
// and the groups differ in what they are about. Phases follow each other, and edits and tests differ in what they do.
import { atLag, centroid, cosine, distance, mean, type Point, sum } from "./geometry";
import { SMALLEST_GROUP, type Split, split, turnsIn } from "./split";
import { type Tone, toneOf } from "./tone";

/** How many of the latest steps are searched for a fork. */
export const FORK_SPAN = 24;
/** A state in prose covers several tool calls. */
const PROSE_SPAN = 12;
/** Centres closer than this are two wordings of one thing, however tight each group is. */
const MIN_SEPARATION = 0.4;
const PROSE = { turns: 3, evidence: 3.25, round: 0.2, verbatim: 0.97, routine: 0.15 };
const CALLS = { turns: 5, contrast: 0.15, tightness: 0.4, share: 1 / 3 };
const ACTIVITIES: Tone[] = ["looking", "routine", "editing", "failing", "succeeding"];
const BOTH = /\b(?:both|either|each|other|alternative)\b/i;
/** Acronyms, and words long enough to be a name. */
const NAME = /\p{Lu}{2,}|\p{L}{4,}/gu;
const TEST_FILE = /(?:^|[\\/._-])(?:tests?|specs?)[\\/._-]|Tests?\.\w+$|\.md$/;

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

export interface Bifurcation {
  /** The two branches, the earlier first, or null if there is no fork. */
  fork: [Branch, Branch] | null;
  /** From 0 to 1, which is a fork: the weakest condition, as a share of its threshold. */
  proximity: number;
  /** From -1 to 1: how much nearer steps are to their own group than to the other. */
  silhouette: number;
  /** The distance between the two groups' centres. */
  separation: number;
}

type Member = ForkStep & { index: number };
type Groups = [Member[], Member[]];

const vectorsOf = (members: Member[]) => members.map(({ vector }) => vector);

export const findFork = (steps: readonly ForkStep[]): Bifurcation["fork"] => bifurcationOf(steps).fork;

export function bifurcationOf(steps: readonly ForkStep[]): Bifurcation {
  const inProse = steps.every(({ kind = "state" }) => kind === "state");
  const recent = steps.map((step, index) => ({ ...step, index })).slice(inProse ? -PROSE_SPAN : -FORK_SPAN);
  const members = inProse ? recent : recent.filter(buildsSomething);
  const vectors = vectorsOf(members);
  if (members.length < 2 * SMALLEST_GROUP || vectors.every((vector) => distance(vector, vectors[0] ?? vector) < 1e-6))
    return { fork: null, proximity: 0, silhouette: 0, separation: 0 };

  const found = split(vectors);
  const { sides, within, between } = found;
  const groups: Groups = [
    members.filter((_, i) => sides[i] === sides[0]),
    members.filter((_, i) => sides[i] !== sides[0]),
  ];
  const separation = distance(centroid(vectorsOf(groups[0])), centroid(vectorsOf(groups[1])));
  const halfway = recent[Math.floor(recent.length / 2)]?.index ?? 0;
  const bothAlive = groups.every((group) => group.some(({ index }) => index >= halfway));
  const conditions = inProse ? proseConditions(members, groups, found) : callConditions(groups, found);
  const proximity = Math.max(0, Math.min(1, separation / MIN_SEPARATION, Number(bothAlive), ...conditions));
  return {
    fork: proximity === 1 ? [branchOf(groups[0]), branchOf(groups[1])] : null,
    proximity,
    silhouette: (within - between) / (1 - Math.min(within, between) || 1),
    separation,
  };
}

/** An approach shows in its edits. Reading and running serve any approach, and tests and notes go with their code. */
const buildsSomething = ({ kind, label }: ForkStep): boolean => kind === "edit" && !TEST_FILE.test(label);

const tightnessOf = (group: Member[]): number => mean(group.flatMap((_, i) => atLag(vectorsOf(group), i + 1, cosine)));

function callConditions(groups: Groups, { sides, within, between }: Split): number[] {
  return [
    turnsIn(sides) / Math.max(CALLS.turns, sides.length / 2),
    (within - between) / CALLS.contrast,
    ...groups.map((group) => tightnessOf(group) / CALLS.tightness),
    ...groups.map((group) => group.length / sides.length / CALLS.share),
  ];
}

function proseConditions(members: Member[], groups: Groups, { sides, score }: Split): number[] {
  const vectors = vectorsOf(members);
  const [a, b] = groups;
  const [one = 0, two = 0, three = 0] = [1, 2, 3].map((lag) => mean(atLag(vectors, lag, cosine)));
  const activityGap = Math.hypot(...ACTIVITIES.map((tone) => toneOf(vectorsOf(a), tone) - toneOf(vectorsOf(b), tone)));
  // No one sign is enough in short notes. The weights are from a logistic regression on labelled runs.
  const evidence = sum([
    2.3 * score,
    8.7 * (two - one),
    1.9 * (namedShare(a, b) + namedShare(b, a)),
    -6.7 * activityGap,
    5.3 * toneOf(vectors, "editing"),
    15.5 * toneOf(vectors, "comparing"),
    1.6 * Number(members.slice(-2).some(({ label }) => BOTH.test(label))),
    -6 * toneOf(vectors.slice(-2), "succeeding"),
  ]);
  const isRound = three - Math.max(one, two) > PROSE.round;
  // One sentence that comes back word for word between the others is a routine.
  const verbatim = groups.filter((group) => tightnessOf(group) > PROSE.verbatim);
  const isRoutine = verbatim.length === 1 || toneOf(vectors, "routine") > PROSE.routine;
  return [turnsIn(sides) / PROSE.turns, evidence / PROSE.evidence, Number(!isRound && !isRoutine)];
}

/** From 0 to 1: how far the group has a name, which is a word that its states share and the other's lack. */
function namedShare(group: Member[], other: Member[]): number {
  const stemsOf = ({ label }: Member) => new Set(label.match(NAME)?.map((word) => word.toLowerCase().slice(0, 5)));
  const [own, others] = [group.map(stemsOf), other.map(stemsOf)];
  const uses = (states: Set<string>[], stem: string) => states.filter((stems) => stems.has(stem)).length;
  const leads = own.flatMap((stems) => [...stems].map((stem) => uses(own, stem) - 1 - uses(others, stem)));
  return Math.max(0, ...leads) / (group.length - 1);
}

function branchOf(group: Member[]): Branch {
  const centre = centroid(vectorsOf(group));
  const typical = group.reduce((best, next) =>
    distance(next.vector, centre) < distance(best.vector, centre) ? next : best,
  );
  return { steps: group.map(({ index }) => index), typical: typical.index };
}
