// What is known about a session, from what is stored. It never loads the model.
import { callingSessionIds } from "../clients/surroundings";
import { isRunning } from "../files/processes";
import { problemsOf, type Session } from "../monitor/problems";
import { currentRegime, latestLambda, latestReturnDistance } from "../monitor/readings";
import type { Trajectory } from "../monitor/trajectory";
import { pendingSteps } from "../monitor/vectors";

export function agentStatus(trajectory: Trajectory, window: number) {
  const { agentId, agentType = null, episodes, goal, fork = null, checkpoints } = trajectory;
  return {
    agentId,
    agentType,
    ...currentRegime(trajectory),
    lambda: latestLambda(trajectory, window),
    returnDistance: latestReturnDistance(trajectory),
    fork,
    goal: goal?.text ?? null,
    pending: pendingSteps(trajectory),
    steers: episodes.flatMap(({ steers, end, kind, muted = false }) =>
      steers.map((steer) => ({ ...steer, kind, muted, outcome: end ?? null })),
    ),
    checkpoints,
  };
}

export function sessionStatus(session: Session, window: number) {
  const { sessionId, project, updatedAt, run } = session.main;
  const main = agentStatus(session.main, window);
  const { agentId: _, agentType: __, ...summary } = main;
  const isGone = run.pid !== undefined && !isRunning(run.pid) && !callingSessionIds().includes(run.id ?? "");
  return {
    sessionId,
    project,
    updatedAt,
    /** Whether a turn is under way. */
    working: !run.ending && !run.halted && !isGone,
    /** The first step of the latest run. */
    runFrom: run.from,
    ...summary,
    problems: problemsOf(session, isGone),
    changed: run.changed,
    checks: run.checks.map(({ label, folder = null, checks, agentId, step, outcome, counts = null, stale = false }) => {
      return { command: label, folder, kind: checks?.[0]?.kind, agentId, step, outcome, counts, stale };
    }),
    agents: [main, ...session.subagents.map((subagent) => agentStatus(subagent, window))],
  };
}

export type SessionStatus = ReturnType<typeof sessionStatus>;
