// Adds what happened to a trajectory, without judging it.
import { openEpisode } from "../detection/episodes";
import { newGoal } from "../detection/goal";
import type { ToolCall } from "../events/events";
import { safeLine } from "../redaction/safe-line";
import { isFollowUp, isSlashCommand, repeatsAsked } from "../steps/prompts";
import { readCall } from "../steps/read-call";
import type { Step } from "../steps/step";
import { hash } from "../text/text";
import type { Trajectory } from "./trajectory";

export const MAX_STATE_CHARS = 4000;
/** Of a larger batch, the earlier calls are counted but not read. */
const MAX_BATCH = 200;
/** How far back a line counts as already seen. */
const REMEMBERED_STEPS = 30;

export function recordPrompt(trajectory: Trajectory, text: string, at: number): void {
  const { goal } = trajectory;
  touch(trajectory, at);
  trajectory.prompted = true;
  trajectory.halted = undefined;
  if (goal && isFollowUp(text)) goal.repeats = repeatsAsked(text) || goal.repeats;
  else if (!isSlashCommand(text)) setGoal(trajectory, text, at);
}

export function setGoal(trajectory: Trajectory, text: string, at: number): void {
  const goal = newGoal(text, trajectory.total + 1, at);
  // A job that is started again and again with one prompt is one task.
  if (goal.text === trajectory.goal?.text) return;
  trajectory.goal = goal;
  trajectory.claim = undefined;
  const open = openEpisode(trajectory.episodes);
  if (!open) return;
  open.end = { step: trajectory.total, outcome: "new-goal" };
  Object.assign(trajectory, { regime: "UNKNOWN", reason: "No steps towards the new goal yet." });
}

/** After a compaction the agent no longer has what it read, so reading it again is not going in circles. */
export function recordCompaction(trajectory: Trajectory): void {
  trajectory.prompted = true;
  for (const step of trajectory.steps) step.prints = undefined;
}

export function recordCalls(trajectory: Trajectory, calls: ToolCall[], at: number): Step[] {
  const batch = trajectory.total + 1;
  const flagged = trajectory.flagged.splice(0);
  trajectory.total += Math.max(0, calls.length - MAX_BATCH);
  return calls.slice(-MAX_BATCH).map((call) => {
    const seen = trajectory.steps.slice(-REMEMBERED_STEPS).map(({ prints = "" }) => prints);
    const context = {
      n: trajectory.total + 1,
      batch,
      at,
      seen,
      goal: trajectory.goal?.text ?? "",
      previous: trajectory.steps.at(-1),
    };
    return append(trajectory, readCall({ ...call, flagged: call.flagged || flagged.includes(call.id) }, context));
  });
}

export function recordState(trajectory: Trajectory, state: string, at: number): Step[] {
  const n = trajectory.total + 1;
  // The model reads no further than this.
  const excerpt = safeLine(state, 1200);
  const digest = { call: hash(excerpt), result: 0, lines: 0, fresh: 0, label: safeLine(state, 80), excerpt };
  return [append(trajectory, { n, batch: n, id: `state-${n}`, at, tool: "state", kind: "state", ...digest })];
}

function append(trajectory: Trajectory, step: Step): Step {
  touch(trajectory, step.at);
  // Rules do not see notes and refusals, so the mark waits for a step that they do see.
  if (trajectory.prompted && step.kind !== "note" && step.kind !== "refused") {
    step.prompted = true;
    trajectory.prompted = undefined;
  }
  trajectory.stopped = undefined;
  trajectory.total = step.n;
  trajectory.steps.push(step);
  const forgotten = trajectory.steps.at(-REMEMBERED_STEPS - 1);
  if (forgotten) forgotten.prints = undefined;
  return step;
}

function touch(trajectory: Trajectory, at: number): void {
  trajectory.startedAt ||= at;
  trajectory.updatedAt = at || trajectory.updatedAt;
}
