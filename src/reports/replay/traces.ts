// The steps of the sessions that a page draws in full. Embedding is slow and vectors are large, so they are rationed.
import type { Goal } from "../../detection/goal";
import { tracedSteps } from "../../monitor/readings";
import type { RecordedStep, Trajectory } from "../../monitor/trajectory";
import type { Sighting } from "../../monitor/verdict";
import { type ReplayOptions, replaySession } from "../../sessions/replay";
import { clip } from "../../text/text";
import { type AgentReport, episodeReport, identityOf, TITLE_CHARS } from "./agents";
import { NO_COST } from "./cost";
import { costliestFirst, type SessionReport, totalsOf, worstFirst } from "./summary";

export const MAX_PAGE_STEPS = 5000;
export const MAX_SESSION_STEPS = 2500;

export interface Trace {
  steps: RecordedStep[];
  sightings: Sighting[];
  goals: Goal[];
  /** A replay has no ids: it marks where tests passed after edits. */
  checkpoints: { step: number; id: string | null }[];
}

export type Traces = Map<AgentReport, Trace>;

interface Stretch {
  from: number;
  to: number;
}

/** Around the agent's worst episode, or else its latest steps. */
function stretchOf({ steps, episodes }: AgentReport, length: number): Stretch {
  const [worst] = episodes.toSorted((a, b) => costliestFirst(a.cost, b.cost));
  const to = Math.min(steps, Math.max(length, (worst?.spokenAt ?? steps) + Math.floor(length / 2)));
  return { from: to - length + 1, to };
}

/** Sessions in order, until the next would not fit. */
function ration(sessions: SessionReport[]): Map<AgentReport, Stretch> {
  const stretches = new Map<AgentReport, Stretch>();
  let room = MAX_PAGE_STEPS;
  for (const { agents } of sessions) {
    let left = Math.min(
      MAX_SESSION_STEPS,
      agents.reduce((total, { steps }) => total + steps, 0),
    );
    room -= left;
    if (room < 0) break;
    for (const agent of agents.toSorted((a, b) => worstFirst(totalsOf([a]), totalsOf([b])))) {
      const length = Math.min(left, agent.steps);
      if (length > 0) stretches.set(agent, stretchOf(agent, length));
      left -= length;
    }
  }
  return stretches;
}

/** Reads the chosen transcripts again, which costs less than holding every step until the worst are known. */
export async function replayTraces(sessions: SessionReport[], options: ReplayOptions): Promise<Traces> {
  const wanted = [...ration(sessions)].map(([agent, stretch]) => {
    const trace: Trace = { steps: [], sightings: [], goals: [], checkpoints: [] };
    return { agent, ...stretch, trace };
  });
  for (const path of new Set(wanted.flatMap(({ agent }) => agent.path ?? []))) {
    const inFile = wanted.filter(({ agent }) => agent.path === path);
    const onEvent: ReplayOptions["onEvent"] = (event, verdict, { goal, total }) => {
      const found = inFile.find(({ agent }) => agent.agentId === event.agentId);
      if (!found) return;
      const { from, to, trace } = found;
      const steps = verdict.steps.filter(({ n }) => n >= from && n <= to);
      if (steps.length === 0) return;
      trace.steps.push(...steps);
      trace.sightings.push(...verdict.sightings);
      if (goal && goal !== trace.goals.at(-1)) trace.goals.push(goal);
      if (verdict.green) trace.checkpoints.push({ step: total, id: null });
    };
    // A file that has gone since the first reading leaves its session undrawn, which the page says.
    await replaySession({ path, subagents: [] }, { ...options, onEvent }).catch(() => {});
  }
  return new Map(wanted.flatMap(({ agent, trace }) => (trace.steps.length > 0 ? [[agent, trace]] : [])));
}

/** A stored trajectory as a page takes it. It knows its latest steps only, and no costs. */
export function storedTrace(trajectory: Trajectory): [AgentReport, Trace] {
  const { goal, checkpoints, episodes, total } = trajectory;
  const steps = tracedSteps(trajectory);
  const regimes = new Map(trajectory.steps.map(({ n, regime }) => [n, regime]));
  const agent = {
    ...identityOf(trajectory),
    path: null,
    title: goal ? clip(goal.text, TITLE_CHARS) : null,
    regimes: Array.from({ length: total }, (_, i) => regimes.get(i + 1) ?? "UNKNOWN"),
    steers: episodes.flatMap(({ steers }) => steers),
    episodes: episodes.flatMap(episodeReport),
    problems: [],
    cost: { ...NO_COST, steps: total },
  };
  const sightings = episodes.map(({ last, finding, steps }) => ({ step: last, finding, evidence: steps }));
  return [agent, { steps, sightings, goals: goal ? [goal] : [], checkpoints }];
}
