// What is known about a session, from what is stored. It never loads the model.
import { stepDistances } from "../dynamics/geometry";
import { motionOf } from "../dynamics/motion";
import { openEpisode } from "../regimes/episodes";
import { clears, hasFailed } from "../regimes/failures";
import { stepList } from "../regimes/guidance";
import { prescribe } from "../regimes/regime";
import type { Session } from "./sessions";
import type { Trajectory } from "./trajectory";
import { pendingSteps, vectorOf } from "./vectors";

export interface Problem {
  agentId: string | null;
  kind: "trouble" | "halt" | "false-claim";
  text: string;
}

/** The steps that trace the run: the states if it describes itself in prose, else the tool calls. */
export function tracedSteps({ steps }: Trajectory): Trajectory["steps"] {
  const inProse = steps.findLast(({ kind }) => kind !== "note" && kind !== "refused")?.kind === "state";
  return steps.filter(({ kind }) => (kind === "state") === inProse);
}

/** The regime, its evidence and what to do about it. It decodes no vectors. */
export function standingOf({ regime, reason, episodes, total }: Trajectory) {
  const open = openEpisode(episodes);
  const troubled = open !== undefined && open.regime === regime && open.finding === reason;
  const evidence = troubled ? [...open.steps] : [];
  return { regime, troubled, reason, evidence, ...prescribe(regime, troubled), steps: total };
}

/** Null until three steps have their vectors. */
export function latestLambda(trajectory: Trajectory, window: number): number | null {
  const vectors = tracedSteps(trajectory)
    .filter(({ vector }) => vector)
    .slice(-window - 2)
    .map(vectorOf);
  return vectors.length < 3 ? null : motionOf(stepDistances(vectors), window).lambda;
}

export function agentStatus(trajectory: Trajectory, window: number) {
  const { agentId, agentType = null, episodes } = trajectory;
  const { regime, reason, steps, ...standing } = standingOf(trajectory);
  return {
    agentId,
    agentType,
    regime,
    reason,
    ...standing,
    lambda: latestLambda(trajectory, window),
    goal: trajectory.goal?.text ?? null,
    steps,
    pending: pendingSteps(trajectory),
    steers: episodes.flatMap(({ steers, end }) => steers.map((steer) => ({ ...steer, outcome: end ?? null }))),
    checkpoints: trajectory.checkpoints,
  };
}

export function sessionStatus(session: Session, window: number) {
  const main = agentStatus(session.main, window);
  const { agentId: _, agentType: __, ...summary } = main;
  const { sessionId, project, updatedAt } = session.main;
  const agents = [main, ...session.subagents.map((subagent) => agentStatus(subagent, window))];
  return { sessionId, project, updatedAt, ...summary, problems: problemsOf(session), agents };
}

export type SessionStatus = ReturnType<typeof sessionStatus>;

/** Unresolved trouble, halts and false claims: what `status --check` fails on. */
function problemsOf({ main, subagents }: Session): Problem[] {
  return [main, ...subagents.filter((subagent) => !isSuperseded(subagent, main))].flatMap((trajectory) => {
    const { agentId, halted, claim } = trajectory;
    const open = openEpisode(trajectory.episodes);
    const trouble = open && `${open.regime}. ${open.finding} (${stepList(open.steps)})`;
    const found = [
      halted ? (["halt", halted] as const) : (["trouble", trouble] as const),
      ["false-claim", claim?.finding] as const,
    ];
    return found.flatMap(([kind, text]) => (text ? [{ agentId, kind, text }] : []));
  });
}

/** A subagent cannot resolve anything once it has ended, but its parent can: by fixing the failure, or moving to another goal. */
function isSuperseded(subagent: Trajectory, main: Trajectory): boolean {
  if (main.goal && main.goal.at > subagent.updatedAt) return true;
  const failing = openEpisode(subagent.episodes)?.failing ?? subagent.steps.find(({ n }) => n === subagent.claim?.step);
  return (
    !!failing && hasFailed(failing) && main.steps.some((step) => step.at > subagent.updatedAt && clears(step, failing))
  );
}
