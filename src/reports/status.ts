// What is known about a session, from what is stored. It never loads the model.
import { openEpisode } from "../detection/episodes";
import { clears, hasFailed } from "../detection/failures";
import { stepList } from "../detection/guidance";
import { currentRegime, latestLambda } from "../monitor/readings";
import type { Trajectory } from "../monitor/trajectory";
import { pendingSteps } from "../monitor/vectors";
import type { Session } from "../sessions/sessions";

export interface Problem {
  agentId: string | null;
  kind: "trouble" | "halt" | "false-claim";
  text: string;
}

export function agentStatus(trajectory: Trajectory, window: number) {
  const { agentId, agentType = null, episodes } = trajectory;
  const { regime, reason, steps, ...standing } = currentRegime(trajectory);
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
