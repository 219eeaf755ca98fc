// The tools that record a state and name the regime.
import { stepDistances } from "../../dynamics/geometry";
import { motionOf } from "../../dynamics/motion";
import { standingOf } from "../status";
import type { Trajectory } from "../trajectory";
import type { Verdict } from "../verdict";
import { measure, rounded, whose } from "./measured";
import type { Subject } from "./subject";

/** What comes back from anything that adds steps. */
export function outcomeOf(trajectory: Trajectory, { steer, halt }: Verdict) {
  return { ...whose(trajectory), ...standingOf(trajectory), steer: steer?.text ?? null, halt: halt ?? null };
}

export const recordState = ({ atOnce }: Subject, state: string, goal: string | undefined) =>
  atOnce(async (monitor) => {
    const verdict = await monitor.state(state, Date.now(), goal);
    return outcomeOf(monitor.cell.read(), verdict);
  });

export async function getRegime(subject: Subject) {
  const { window } = subject.monitor.options;
  const { trajectory, vectors, note } = await measure(subject, window + 2);
  const subagents = trajectory.agentId === null ? subject.subagents() : [];
  return {
    ...whose(trajectory),
    ...standingOf(trajectory),
    lambda: note ? null : rounded(motionOf(stepDistances(vectors), window).lambda),
    note,
    goal: trajectory.goal?.text ?? null,
    /** The latest one that holds files. */
    checkpoint: trajectory.checkpoints.findLast(({ withoutFiles }) => !withoutFiles)?.id ?? null,
    subagents: subagents.map((each) => ({
      agentId: each.agentId,
      agentType: each.agentType ?? null,
      ...standingOf(each),
    })),
  };
}
