// Adds what happened to a trajectory, without judging it.
import { openEpisode } from "../detection/episodes";
import { addRequests, isFollowUp, isObjection, isSlashCommand, newGoal } from "../detection/goal";
import { addStep, newRun } from "../detection/problems/run";
import type { Batch, State, ToolCall } from "../events/events";
import { withoutPrivate } from "../redaction/private";
import { safeLine } from "../redaction/safe-line";
import { REMEMBERED_STEPS, readCall } from "../steps/read-call";
import { isWork, type Step } from "../steps/step";
import { hash } from "../text/text";
import type { Trajectory } from "./trajectory";

export const MAX_STATE_CHARS = 4000;
/** Of a larger batch, the earlier calls are counted but not read. */
export const MAX_BATCH = 200;
/** For how many steps after a steer a prompt may be a reply to it. */
const REPLY_STEPS = 15;

/** The name and the record stay. The evidence, the escalation and the verdict do not. */
export function startRun(trajectory: Trajectory, at: number): void {
  closeEpisode(trajectory, "No steps in this run yet.");
  Object.assign(trajectory, { goal: undefined, fork: undefined, cwd: undefined, inbox: [], flagged: [] });
  trajectory.run = newRun(trajectory.total + 1, at);
  forgetOutputs(trajectory);
}

export function recordPrompt(trajectory: Trajectory, prompt: string, at: number): void {
  const { goal, run } = trajectory;
  const text = withoutPrivate(prompt).trim();
  touch(trajectory, at);
  if (!isSlashCommand(text)) run.ending = undefined;
  if (!prompt) return;
  trajectory.prompted = true;
  Object.assign(run, { halted: undefined, refused: undefined });
  const steered = latestSteered(trajectory);
  if (steered && trajectory.total - steered.last <= REPLY_STEPS && isObjection(text)) steered.muted = true;
  else if (goal && isFollowUp(text)) addRequests(goal, text);
  else if (text && !isSlashCommand(text)) setGoal(trajectory, text, at);
}

export const latestSteered = ({ episodes, run }: Trajectory) =>
  episodes.findLast(({ steers, last }) => steers.length > 0 && last >= run.from);

function setGoal(trajectory: Trajectory, text: string, at: number): void {
  const goal = newGoal(text, trajectory.total + 1, at, trajectory.goal);
  if (goal.text === trajectory.goal?.text) return;
  const { run } = trajectory;
  Object.assign(trajectory, { goal, fork: undefined });
  // The user has seen how the last goal ended, and has moved on.
  Object.assign(run, { doubt: undefined, checks: run.checks.filter(({ failure }) => !failure) });
  if (openEpisode(trajectory.episodes)) closeEpisode(trajectory, "No steps towards the new goal yet.");
}

function closeEpisode(trajectory: Trajectory, reason: string): void {
  const open = openEpisode(trajectory.episodes);
  if (open) open.end = { step: trajectory.total, outcome: "new-goal" };
  if (trajectory.total > 0) Object.assign(trajectory, { regime: "UNKNOWN", reason, prescription: undefined });
}

/** The agent no longer has what it read, so reading it again is not going in circles. */
function forgetOutputs(trajectory: Trajectory): void {
  for (const step of trajectory.steps) step.lineHashes = undefined;
}

export function recordCompaction(trajectory: Trajectory): void {
  const since = trajectory.steps.slice(trajectory.steps.findLastIndex((step) => step.prompted));
  // Unless it did nothing but read since the last time: then it is the compactions that go round.
  const onlyReads = trajectory.compacted && since[0]?.n === trajectory.compacted && !since.some((step) => step.changes);
  trajectory.prompted = true;
  trajectory.compacted = trajectory.total + 1;
  if (!onlyReads) forgetOutputs(trajectory);
}

/** Whether this batch was reported before. One that is older than every step still kept must have been. */
export function isRepeat({ steps, total }: Trajectory, { calls, at, mayRepeat }: Batch): boolean {
  if (!mayRepeat) return false;
  const isForgotten = total > steps.length && at <= (steps[0]?.at ?? 0);
  return isForgotten || calls.every((call) => steps.some(({ id }) => id === call.id));
}

export function recordCalls(trajectory: Trajectory, { calls, at, cwd, task, continues }: Batch): Step[] {
  if (task && !trajectory.goal) trajectory.goal = newGoal(task, 1, at);
  const batch = (continues && trajectory.steps.at(-1)?.batch) || trajectory.total + 1;
  const flagged = trajectory.flagged.splice(0);
  const before = trajectory.cwd ?? trajectory.project ?? cwd ?? "";
  const folders = { before, after: cwd ?? before };
  trajectory.cwd = cwd ?? trajectory.cwd;
  trajectory.total += Math.max(0, calls.length - MAX_BATCH);
  return calls.slice(-MAX_BATCH).map((call) => {
    const { steps: earlier, goal, run, agentId } = trajectory;
    const known: ToolCall = !call.status && flagged.includes(call.id) ? { ...call, status: "failed" } : call;
    const step = readCall(known, { n: trajectory.total + 1, batch, at, folders, earlier, goal });
    addStep(run, step, earlier, agentId);
    run.ending = undefined;
    return append(trajectory, step);
  });
}

export function recordState(trajectory: Trajectory, { text: state, goal, at }: State): Step[] {
  if (goal) setGoal(trajectory, goal, at);
  const n = trajectory.total + 1;
  // The model reads no further than this.
  const text = safeLine(state, 1200);
  const facts = { call: hash(state), action: 0, result: 0, lines: 0, fresh: 0, label: safeLine(state, 80), text };
  return [
    append(trajectory, { n, batch: n, id: `state-${n}`, at, tool: "state", kind: "state", outcome: "ok", ...facts }),
  ];
}

function append(trajectory: Trajectory, step: Step): Step {
  touch(trajectory, step.at);
  // Detection does not see notes and refusals, so the mark waits for a step that it does see.
  if (trajectory.prompted && (isWork(step) || step.kind === "state")) {
    step.prompted = true;
    trajectory.prompted = undefined;
  }
  trajectory.total = step.n;
  trajectory.steps.push(step);
  const forgotten = trajectory.steps.at(-REMEMBERED_STEPS - 1);
  if (forgotten) forgotten.lineHashes = undefined;
  return step;
}

export function touch(trajectory: Trajectory, at: number): void {
  trajectory.startedAt ||= at;
  trajectory.updatedAt = at || trajectory.updatedAt;
}
