// Turns the assessments of one batch into the trajectory's regime, its episodes and at most one steer.
import type { Assessment } from "../detection/assess";
import {
  type Episode,
  FADES_AFTER,
  follow,
  isTimeToSpeak,
  MAX_STEERS,
  openEpisode,
  type Steer,
} from "../detection/episodes";
import type { Rule } from "../detection/evidence/rule";
import { clears, hasFailed } from "../detection/failures";
import { type Fallback, haltReason, steerText, userNotice } from "../detection/guidance";
import { type Trap, trapFrom } from "../detection/traps";
import type { Mode } from "../settings/settings";
import type { Step } from "../steps/step";
import type { Trajectory } from "./trajectory";

export interface Verdict {
  /** The steps that were recorded. */
  steps: Step[];
  steer?: Steer;
  /** One line for the user, with each steer. */
  notice?: string;
  /** Why the agent is to be halted. */
  halt?: string;
  /** Reports on subagents, for this agent. */
  reports: string[];
  /** Loops that this batch got out of. */
  escapes: Trap[];
  /** Tests passed after edits, and nothing has changed since: a state worth keeping. */
  green: boolean;
}

export function reachVerdict(trajectory: Trajectory, assessments: Assessment[], mode: Mode, rules: Rule[]): Verdict {
  const steps = assessments.map(({ step }) => step);
  const verdict: Verdict = {
    steps,
    reports: trajectory.inbox.splice(0),
    escapes: [],
    green: isGreen(trajectory, steps),
  };
  let found: { episode: Episode; assessment: Assessment } | undefined;
  for (const assessment of assessments) {
    const { step } = assessment;
    const wasOpen = openEpisode(trajectory.episodes);
    const episode = follow(trajectory.episodes, assessment, rules);
    if (episode) found = { episode, assessment };
    if (wasOpen?.end?.outcome === "fixed") verdict.escapes.push(...escapeFrom(trajectory, wasOpen, step));
    updateRegime(trajectory, assessment);
    const contradicted = trajectory.claim && trajectory.steps.find(({ n }) => n === trajectory.claim?.step);
    if (contradicted && hasFailed(contradicted) && clears(step, contradicted)) trajectory.claim = undefined;
  }
  if (!found || found.episode.end || (mode !== "steer" && mode !== "halt")) return verdict;
  return { ...verdict, ...speak(trajectory, found.episode, found.assessment, mode) };
}

function speak(trajectory: Trajectory, episode: Episode, { step, trouble }: Assessment, mode: Mode): Partial<Verdict> {
  if (!trouble || !isTimeToSpeak(trajectory.episodes, episode, step)) return {};
  const level = episode.steers.length + 1;
  if (level <= MAX_STEERS) {
    const text = steerText(trouble, level, fallbackFor(trajectory, episode));
    const steer = { step: step.n, toolUseId: step.id, regime: trouble.regime, level, text };
    episode.steers.push(steer);
    return { steer, notice: userNotice(steer, episode, trajectory.agentId !== null) };
  }
  if (mode === "halt") trajectory.halted = haltReason(episode);
  return { halt: mode === "halt" ? trajectory.halted : undefined };
}

function updateRegime(trajectory: Trajectory, { step, reading }: Assessment): void {
  const open = openEpisode(trajectory.episodes);
  if (open && step.n - open.last < FADES_AFTER)
    Object.assign(trajectory, { regime: open.regime, reason: open.finding });
  else Object.assign(trajectory, reading);
  step.regime = trajectory.regime;
}

function fallbackFor({ checkpoints, steps }: Trajectory, episode: Episode): Fallback | undefined {
  const mark = checkpoints.findLast(({ step, withoutFiles }) => !withoutFiles && step <= episode.first);
  return mark && { id: mark.id, step: mark.step, since: steps.filter(({ n }) => n > mark.step) };
}

function escapeFrom({ steps, sessionId }: Trajectory, { failing, steers }: Episode, pass: Step): Trap[] {
  const trap =
    steers.length > 0 &&
    failing &&
    hasFailed(failing) &&
    trapFrom(
      steps.filter(({ n }) => n <= pass.n),
      failing,
      sessionId,
    );
  return trap ? [trap] : [];
}

function isGreen({ steps }: Trajectory, batch: Step[]): boolean {
  const pass = batch.findLast((step) => step.check === "test" || step.changes);
  if (!pass?.passed || pass.check !== "test") return false;
  const previous = steps.findLast((step) => step.n < pass.batch && step.check === "test" && step.passed);
  return steps.some((step) => step.changes && step.n > (previous?.n ?? 0));
}
