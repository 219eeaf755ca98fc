// The tools that record a state and name the regime.
import { stepDistances } from "../geometry/geometry";
import { motionOf } from "../geometry/motion";
import { currentRegime } from "../monitor/readings";
import type { Trajectory } from "../monitor/trajectory";
import type { Verdict } from "../monitor/verdict";
import { measure, rounded, whose } from "./measured";
import type { Target } from "./target";

/** What comes back from anything that adds steps. */
export function outcomeOf(trajectory: Trajectory, { tell, halt }: Verdict) {
  return { ...whose(trajectory), ...currentRegime(trajectory), steer: tell.join("\n") || null, halt: halt ?? null };
}

export async function recordState({ monitor, identity }: Target, state: string, goal: string | undefined) {
  const verdict = await monitor.observe({
    type: "state",
    text: state,
    goal,
    agentId: identity.agentId,
    at: Date.now(),
  });
  return outcomeOf(monitor.store.read(), verdict);
}

export async function getRegime(target: Target) {
  const { window } = target.monitor.options;
  const { trajectory, vectors, note } = await measure(target, window + 2);
  const subagents = trajectory.agentId === null ? target.subagents() : [];
  return {
    ...whose(trajectory),
    ...currentRegime(trajectory),
    lambda: note ? null : rounded(motionOf(stepDistances(vectors), window).lambda),
    note,
    goal: trajectory.goal?.text ?? null,
    /** The latest one that holds files. */
    checkpoint: trajectory.checkpoints.findLast(({ withoutFiles }) => !withoutFiles)?.id ?? null,
    subagents: subagents.map((each) => ({
      agentId: each.agentId,
      agentType: each.agentType ?? null,
      ...currentRegime(each),
    })),
  };
}
