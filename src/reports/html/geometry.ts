// The portrait and the signals of the sessions that a page draws in full. Embedding is slow, so they are rationed.
import { decodeVector, type Embed } from "../../embedding/vector";
import { FORK_SPAN, findFork } from "../../geometry/bifurcation";
import { motionSeries } from "../../geometry/motion";
import { projectionOf } from "../../geometry/projection";
import { returnDistanceSeries } from "../../geometry/recurrence";
import { type Computed, compute } from "../../monitor/vectors";
import { embeddedText, type Step } from "../../steps/step";
import type { SessionReport } from "../replay/overview";
import type { AgentSteps } from "../replay/records";
import type { Details } from "../replay/report";
import type { ShownStep } from "../replay/shown-steps";

/** A page of one session draws more of it than a page of many draws in all. */
export const DRAWN_STEPS = { alone: 2500, inAll: 600, each: 50 };
/** A fork lasts for longer than this many steps, so looking more often finds no more. */
const FORK_STRIDE = 4;

export type Geometry = ReturnType<typeof geometryOf>;
export type AgentDetail = AgentSteps & { geometry?: Geometry };

interface Stretch {
  detail: AgentDetail;
  steps: ShownStep[];
}

/** Each agent's steps around its longest finding, or else its latest. Agents with findings are served first. */
function stretchesOf({ agents, findings }: SessionReport, details: AgentDetail[], room: number): Stretch[] {
  const candidates = details.map((detail, i) => {
    const own = findings.filter(({ agentId, regime }) => agentId === agents[i]?.agentId && regime);
    return { detail, worst: own.sort((a, b) => b.to - b.from - (a.to - a.from))[0] };
  });
  let left = room;
  return candidates
    .sort((a, b) => Number(!a.worst) - Number(!b.worst))
    .flatMap(({ detail, worst }) => {
      const length = Math.min(left, detail.steps.length);
      const wanted = worst ? detail.steps.findIndex(({ n }) => n >= worst.step) + Math.ceil(length / 4) : Infinity;
      const end = Math.min(detail.steps.length, Math.max(length, wanted));
      left -= length;
      return length > 0 ? [{ detail, steps: detail.steps.slice(end - length, end) }] : [];
    });
}

const textOf = ({ error, ...step }: ShownStep) =>
  embeddedText({ ...step, failure: error === undefined ? undefined : { line: error } } as unknown as Step);

/** Adds a `geometry` to the details of the worst sessions. Without `embed`, only to those that have their vectors. */
export async function addGeometry(
  sessions: SessionReport[],
  details: Details,
  { window, embed, onProgress }: { window: number; embed?: Embed; onProgress?: (share: number) => void },
): Promise<void> {
  const each =
    sessions.length === 1 ? DRAWN_STEPS.alone : Math.max(DRAWN_STEPS.each, DRAWN_STEPS.inAll / sessions.length);
  const total = Math.min(
    sessions.length === 1 ? DRAWN_STEPS.alone : DRAWN_STEPS.inAll,
    sessions.reduce((sum, { steps }) => sum + steps, 0),
  );
  const computed: Computed = new Map();
  const vectorFor = async (text: string) => embed && (await compute([text], embed, computed)).get(text);
  let done = 0;
  // A portrait shows a loop best.
  const hasLoop = ({ findings }: SessionReport) => Number(findings.some(({ group }) => group === "loop"));
  for (const session of sessions.toSorted((a, b) => hasLoop(b) - hasLoop(a))) {
    if (done >= total) break;
    const parsed: AgentDetail[] = (details.get(session) ?? []).map((json) => JSON.parse(json));
    for (const { detail, steps } of stretchesOf(session, parsed, Math.floor(each))) {
      for (const step of steps) {
        step.vector ??= await vectorFor(textOf(step));
        done++;
        onProgress?.(Math.min(1, done / total));
      }
      const first = detail.goals.findLast(({ from }) => from <= (steps[0]?.n ?? 0))?.from ?? 0;
      const goals = detail.goals.filter(({ from }) => first <= from && from <= (steps.at(-1)?.n ?? 0));
      for (const goal of goals) goal.vector ??= await vectorFor(goal.text);
      if (steps.every(({ vector }) => vector)) detail.geometry = geometryOf(steps, goals, window);
    }
    details.set(
      session,
      parsed.map((detail) => JSON.stringify(detail)),
    );
  }
}

const short = (value: number) => Number(value.toFixed(3));

function geometryOf(steps: ShownStep[], goals: AgentSteps["goals"], window: number) {
  const vectors = steps.map(({ vector = "" }) => decodeVector(vector));
  const { points, explained, place } = projectionOf(vectors);
  const motion = motionSeries(vectors, { window });
  const returns = returnDistanceSeries(vectors);
  return {
    /** The share of the spread that the portrait shows. */
    explained: short(explained[0] + explained[1]),
    goals: goals.flatMap(({ from, vector }) =>
      vector ? [{ from, point: place(decodeVector(vector)).map(short) }] : [],
    ),
    steps: steps.map(({ n }, i) => ({
      n,
      point: points[i]?.map(short),
      // The first step has not moved yet, and λ takes two moves.
      velocity: i > 0 && motion[i] ? short(motion[i].velocity) : undefined,
      lambda: i > 1 && motion[i] ? short(motion[i].lambda) : undefined,
      returnDistance: i > 0 ? short(returns[i] ?? 0) : undefined,
    })),
    forks: forksIn(steps, vectors),
  };
}

/** Each has two branches: their steps, and the label of the most typical. */
function forksIn(steps: ShownStep[], vectors: Float32Array[]) {
  const all = steps.map(({ n, kind, label, text }, i) => {
    return { n, kind, label: kind === "state" ? (text ?? label) : label, vector: vectors[i] ?? [] };
  });
  const forks: { label: string; steps: number[] }[][] = [];
  // From the end, so that a fork is seen at its longest, and once.
  for (let end = all.length; end > 0; ) {
    const recent = all.slice(Math.max(0, end - FORK_SPAN), end);
    const branches = findFork(recent)?.map(({ typical, steps: members }) => ({
      label: recent[typical]?.label ?? "",
      steps: members.map((i) => recent[i]?.n ?? 0),
    }));
    if (branches) forks.unshift(branches);
    end -= branches ? FORK_SPAN : FORK_STRIDE;
  }
  return forks;
}
