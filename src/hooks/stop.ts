// Stop and SubagentStop: checks a claim of success, reports a subagent's trouble, and has the last steps embedded.
import { existsSync } from "node:fs";
import { isHeadless } from "../clients/claude-code/entrypoint";
import { admitsFailure, claimNotice, falseClaim } from "../detection/claims";
import { modelInstalled } from "../embedding/model";
import { trajectoryPath } from "../files/paths";
import type { Trajectory } from "../monitor/trajectory";
import { pendingSteps } from "../monitor/vectors";
import { storeFor } from "./agent";
import { startJob } from "./background";
import type { Hook, HookCall } from "./run-hook";
import { tellParent } from "./tell-parent";

export const stop: Hook = async (call) => {
  const { settings, agentId } = call;
  const { store, sessionId } = await storeFor(call);
  // Compaction ends with the stop of an agent that never took a step.
  if (settings.persist && !existsSync(trajectoryPath(sessionId, agentId))) return;
  const { speaks, trajectory } = await store.update((trajectory) => {
    const speaks = checkClaim(trajectory, call);
    trajectory.stopped = !speaks;
    return { speaks, trajectory };
  });
  const { claim } = trajectory;

  // An agent that is told goes on, and stops again.
  if (!speaks) await tellParent(trajectory, settings);
  if (settings.persist && pendingSteps(trajectory) > 0 && modelInstalled()) startJob("embed", sessionId);
  return speaks && claim ? { context: claimNotice(claim) } : undefined;
};

/** Records a false claim, or its retraction. Returns whether to tell the agent. */
function checkClaim(trajectory: Trajectory, { payload, settings, agentId }: HookCall): boolean {
  const message = payload.last_assistant_message ?? "";
  const othersRunning = payload.background_tasks?.some((task) => (task as { id?: unknown } | null)?.id !== agentId);
  if (othersRunning) return false;
  const steps = trajectory.steps.filter(({ n }) => n >= (trajectory.goal?.from ?? 0));
  const claim = falseClaim(message, steps);
  if (claim || (trajectory.claim && admitsFailure(message))) trajectory.claim = claim;
  // A forced turn would replace the answer of a headless job.
  const silent =
    payload.stop_hook_active || isHeadless(process.env.CLAUDE_CODE_ENTRYPOINT) || settings.mode === "observe";
  if (!claim || silent || claim.step === trajectory.claimTold) return false;
  trajectory.claimTold = claim.step;
  return true;
}
