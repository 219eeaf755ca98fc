import { toolCalls } from "../clients/claude-code/payload";
import { newGoal } from "../detection/goal";
import type { Trap } from "../detection/traps";
import { readHead } from "../files/files";
import { logError } from "../files/log";
import { keepTrap, readTraps } from "../memory/traps";
import { Monitor } from "../monitor/monitor";
import type { Trajectory } from "../monitor/trajectory";
import { textOf } from "../steps/content";
import { storeFor, transcriptOf } from "./agent";
import { startJob } from "./background";
import type { Hook, HookCall } from "./run-hook";
import { tellParent } from "./tell-parent";

const FIRST_RECORD_BYTES = 256 * 1024;

export const postToolBatch: Hook = async (call) => {
  const { payload, settings, project, now } = call;
  const calls = toolCalls(payload);
  if (calls.length === 0) return;
  const { store, sessionId } = await storeFor(call);
  const monitor = new Monitor(store, {
    ...settings,
    traps: () => earlierTraps(call, sessionId),
    onModelError: (error) => logError("model", error),
  });
  const verdict = await monitor.calls(calls, now, (trajectory) => adoptTask(trajectory, call));
  if (settings.persist && project !== null) {
    for (const trap of verdict.escapes) await keepTrap(project, trap).catch((error) => logError("traps", error));
  }
  if (settings.persist && verdict.green) startCheckpoint(call, sessionId, verdict.steps.at(-1)?.n ?? 0);
  // A halted subagent has no SubagentStop.
  if (verdict.halt) await tellParent(store.read(), settings);
  const context = [verdict.steer?.text ?? [], verdict.reports].flat().join("\n");
  return { context, notice: verdict.notice, halt: verdict.halt };
};

function earlierTraps({ project, settings }: HookCall, sessionId: string): Trap[] {
  try {
    return project === null || !settings.persist
      ? []
      : readTraps(project).filter((trap) => trap.sessionId !== sessionId);
  } catch (error) {
    logError("traps", error);
    return [];
  }
}

/** The agent's own folder comes first: a subagent may have a work tree to itself. */
function startCheckpoint({ payload, project, agentId, now }: HookCall, sessionId: string, step: number): void {
  const folders = [payload.cwd, project].filter(Boolean);
  if (folders.length === 0) return;
  const request = { identity: { sessionId, agentId, project }, folders, green: { step, at: now } };
  startJob("checkpoint", JSON.stringify(request));
}

/** No hook carries a subagent's task. It is the first record of its transcript, once the client has written that. */
function adoptTask(trajectory: Trajectory, call: HookCall): void {
  const path = call.agentId !== null && !trajectory.goal && transcriptOf(call);
  if (!path) return;
  try {
    const task = textOf(JSON.parse(readHead(path, FIRST_RECORD_BYTES).split("\n", 1)[0] ?? "").message?.content);
    if (task) trajectory.goal = newGoal(task, 1, call.now);
  } catch {
    // Not there yet, or only half written: the next batch looks again.
  }
}
