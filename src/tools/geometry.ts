// The tools that report geometry. Each figure is null, with a note that says why, until it can be measured.

import type { Regime } from "../detection/regime";
import { decodeVector } from "../embedding/vector";
import { basinOf, type Course } from "../geometry/basin";
import { distance, stepDistances, variance } from "../geometry/geometry";
import { motionOf } from "../geometry/motion";
import { MAX_LAG, RETURN_SPAN, returnDistanceSeries } from "../geometry/recurrence";
import { signalsOf } from "../geometry/signals";
import { currentRegime } from "../monitor/readings";
import { embeddedText } from "../steps/step";
import { measure, rounded, whose } from "./measured";
import type { Target } from "./target";

const ALL = Number.POSITIVE_INFINITY;

const COURSES: Record<Regime, Course> = {
  UNKNOWN: "wandering",
  EXPLORING: "wandering",
  CONVERGING: "settling",
  STUCK: "settling",
  PLATEAU: "settling",
  CYCLING: "circling",
  OSCILLATING: "escaping",
  DIVERGING: "escaping",
};

const orNull = (value: number | null | undefined) => (typeof value === "number" ? rounded(value) : null);

async function signalsFor(target: Target) {
  const { window } = target.monitor.options;
  const { trajectory, vectors, note } = await measure(target, Math.max(window + 3, 2 * MAX_LAG));
  const { regime, troubled } = currentRegime(trajectory);
  const goal = trajectory.goal?.vector ? decodeVector(trajectory.goal.vector) : null;
  const signals = note ? undefined : signalsOf(vectors, { window, goal });
  return { common: { ...whose(trajectory), regime, troubled, note }, signals, vectors, window };
}

export async function getLyapunov(target: Target) {
  const { common, signals, vectors, window } = await signalsFor(target);
  const lambda = orNull(signals?.lambda);
  const previous = vectors.length > 3 ? rounded(motionOf(stepDistances(vectors.slice(0, -1)), window).lambda) : null;
  return {
    ...common,
    lambda,
    /** λ one step earlier. */
    previous,
    rising: lambda !== null && previous !== null && lambda > previous,
    window,
    returnDistance: orNull(signals?.returnDistance),
    velocity: orNull(signals?.velocity),
    trend: orNull(signals?.trend),
    distances: signals?.distances.map(rounded) ?? [],
    autocorrelation: signals?.autocorrelation.map(rounded) ?? [],
    period: signals?.period ?? null,
    goalDistance: orNull(signals?.goalDistance),
    goalTrend: orNull(signals?.goalTrend),
  };
}

export async function getBasinDepth(target: Target) {
  const { common, signals, vectors } = await signalsFor(target);
  const basin = signals && basinOf(vectors, COURSES[common.regime]);
  return {
    ...common,
    depth: orNull(basin?.depth),
    label: basin?.label ?? null,
    returnDistance: orNull(signals?.returnDistance),
    variance: orNull(signals && variance(signals.distances)),
    velocity: orNull(signals?.velocity),
    trend: orNull(signals?.trend),
  };
}

export async function getTrajectory(target: Target, latest: number) {
  const { projectionOf } = await import("../geometry/projection");
  const { trajectory, steps, vectors, note } = await measure(target, latest + RETURN_SPAN);
  const shown = Math.max(0, steps.length - latest);
  const { points, explained } = projectionOf(vectors.slice(shown));
  const goal = trajectory.goal?.vector && decodeVector(trajectory.goal.vector);
  const distances = stepDistances(vectors);
  const returns = returnDistanceSeries(vectors);
  return {
    ...whose(trajectory),
    steps: trajectory.total,
    note,
    /** The share of the variance that x and y each show. */
    explained: explained.map(rounded),
    points: steps.slice(shown).map(({ n, tool, label, regime = "UNKNOWN" }, i) => ({
      step: n,
      tool,
      label,
      regime,
      x: rounded(points[i]?.[0] ?? 0),
      y: rounded(points[i]?.[1] ?? 0),
      /** From the step before. */
      distance: orNull(distances[shown + i - 1]),
      returnDistance: orNull(returns[shown + i]),
      goalDistance: goal ? rounded(distance(vectors[shown + i] ?? goal, goal)) : null,
    })),
  };
}

export async function detectBifurcation(target: Target) {
  const { bifurcationOf } = await import("../geometry/bifurcation");
  const { trajectory, steps, vectors, note } = await measure(target, ALL);
  // Bookkeeping, and the calls that ask us, would make a group of their own. An earlier goal's steps would too.
  const work = steps
    .map((step, i) => ({
      ...step,
      label: step.kind === "state" ? embeddedText(step) : step.label,
      vector: vectors[i] ?? [],
    }))
    .filter(({ kind, outcome, n }) => kind !== "note" && outcome !== "refused" && n >= (trajectory.goal?.from ?? 0));
  const found = note ? undefined : bifurcationOf(work);
  const type: "PITCHFORK" | "NONE" = found?.fork ? "PITCHFORK" : "NONE";
  return {
    ...whose(trajectory),
    note,
    type: found ? type : null,
    proximity: orNull(found?.proximity),
    silhouette: orNull(found?.silhouette),
    separation: orNull(found?.separation),
    /** At a PITCHFORK, the two lines of work. */
    branches: (found?.fork ?? []).map((branch) => {
      const members = branch.steps.flatMap((i) => work[i] ?? []);
      return {
        steps: members.map(({ n }) => n),
        /** The label of the step that is most like the others, which names the branch. */
        typical: work[branch.typical]?.label ?? "",
        latest: members.at(-1)?.label ?? "",
      };
    }),
  };
}
