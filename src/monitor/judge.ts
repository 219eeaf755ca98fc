// Turns newly recorded steps into the trajectory's regime, its episodes and at most one steer.
import { type Assessment, assess } from "../detection/assess";
import { type Episode, FADES_AFTER, follow, isTimeToSpeak, MAX_STEERS, openEpisode } from "../detection/episodes";
import type { Context, Evidence } from "../detection/evidence/evidence";
import { haltReason, reportTexts, steerText, userNotice } from "../detection/guidance";
import { healthyRegime, tooFew } from "../detection/healthy";
import { addWeakening } from "../detection/problems/weakenings";
import { assessStates } from "../detection/states";
import { isTestRun, isWork, type Step } from "../steps/step";
import type { RecordedStep, Trajectory } from "./trajectory";
import { type Options, silence, speaks, type Verdict } from "./verdict";

/** How many steps detection looks back over. */
const RECENT_STEPS = 40;
const MAX_EPISODES = 10;
/** For how many steps a fork that was found is still worth naming. */
const FORK_STEPS = 15;

export type Given = Pick<Context, "vectors" | "printed">;

export function contextFor(trajectory: Trajectory, last: Step, given: Given, options: Options): Context {
  const { goal, project, run } = trajectory;
  const from = Math.max(run.from, goal?.from ?? 0);
  const isKin = last.kind === "state" ? (step: Step) => step.kind === "state" : isWork;
  const steps = trajectory.steps.filter((step) => step.n >= from && step.n <= last.n && isKin(step));
  const recent = steps.slice(-Math.max(RECENT_STEPS, options.window + 2));
  const { vectors, printed } = given;
  return { vectors, printed, last, steps: recent, goal, project, created: run.created, traps: options.traps ?? [] };
}

export function assessStep(trajectory: Trajectory, step: Step, given: Given, options: Options): Assessment {
  if (step.kind !== "state" && !isWork(step)) {
    return {
      needs: [],
      reading: trajectory.regime === "UNKNOWN" ? tooFew(step.n - trajectory.run.from + 1) : undefined,
    };
  }
  const context = contextFor(trajectory, step, given, options);
  if (step.kind === "state") return assessStates(context.steps, context, options.window);
  // A new goal does not make the run unknown again.
  const inRun = () =>
    trajectory.steps.filter((each) => each.n >= trajectory.run.from && each.n <= step.n && isWork(each));
  const steps = context.steps.length < 3 ? inRun() : context.steps;
  const reading = steps.length < 3 ? tooFew(step.n - trajectory.run.from + 1) : healthyRegime(steps);
  return Object.assign(assess(context, options.muted), { reading });
}

export function judge(trajectory: Trajectory, assessed: [RecordedStep, Assessment][], options: Options): Verdict {
  const steps = assessed.map(([step]) => step);
  const verdict: Verdict = Object.assign(silence(), { steps, green: isGreen(trajectory, steps) });
  let found: { episode: Episode; trouble: Evidence; step: Step } | undefined;
  for (const [step, { trouble: shown, reading, weakening }] of assessed) {
    const trouble = shown && options.muted?.includes(shown.kind) ? undefined : shown;
    const episode = follow(trajectory.episodes, step, trouble);
    if (weakening && !(episode?.kind === "weakened-tests" && episode.muted))
      addWeakening(trajectory.run, weakening, trajectory.agentId);
    if (episode && trouble) {
      verdict.sightings.push({ step: step.n, finding: episode.finding, evidence: episode.steps });
      if (found?.trouble.kind !== "weakened-tests") found = { episode, trouble, step };
    }
    endIfPutBack(trajectory, step);
    const open = openEpisode(trajectory.episodes);
    const isTroubled = open && !open.muted && step.n - open.last < FADES_AFTER;
    const now = isTroubled
      ? {
          regime: open.regime,
          reason: open.finding,
          prescription: open.kind === "geometry" ? reading?.prescription : undefined,
        }
      : reading;
    if (now) Object.assign(trajectory, { prescription: undefined, ...now });
    step.regime = trajectory.regime;
    // A checkpoint of weakened tests would become the one that `restore latest` goes back to.
    if (trouble?.kind === "weakened-tests") verdict.green = false;
  }
  if (speaks(options)) {
    if (found && !found.episode.end && !found.episode.muted) Object.assign(verdict, speak(trajectory, found, options));
    verdict.tell.push(...reportTexts(trajectory.inbox.splice(0)));
  }
  trajectory.steps.splice(0, trajectory.steps.length - options.capacity);
  trajectory.episodes.splice(0, trajectory.episodes.length - MAX_EPISODES);
  return verdict;
}

/** Weakened tests have no failure whose end would show that they are over. */
function endIfPutBack({ episodes, run }: Trajectory, step: Step): void {
  const open = openEpisode(episodes);
  const passesWhole = isTestRun(step) && step.outcome === "ok" && run.weakened.length === 0;
  if (open?.kind === "weakened-tests" && open.last < step.n && passesWhole)
    open.end = { step: step.n, outcome: "fixed" };
}

function speak(
  trajectory: Trajectory,
  { episode, trouble, step }: { episode: Episode; trouble: Evidence; step: Step },
  options: Options,
): Partial<Verdict> {
  const { agentId, checkpoints, episodes, run, fork } = trajectory;
  if (
    !isTimeToSpeak(
      episodes.filter(({ last }) => last >= run.from),
      episode,
      step,
    )
  )
    return {};
  const level = episode.steers.length + 1;
  if (level > MAX_STEERS) {
    if (options.mode === "halt") run.halted = haltReason(episode);
    return { halt: run.halted };
  }
  const text = steerText(trouble, {
    level,
    // A subagent cannot start another, and may be the helper itself.
    helper: agentId === null ? options.helper : undefined,
    checkpoint: checkpoints.findLast(
      (mark) => !mark.withoutFiles && mark.at >= run.startedAt && mark.step <= episode.first,
    ),
    fork: fork && step.n - fork.step <= FORK_STEPS && trouble.regime !== "DIVERGING" ? fork.branches : undefined,
  });
  const steer = { step: step.n, toolUseId: step.id, regime: trouble.regime, level, text };
  episode.steers.push(steer);
  return { steer, tell: [text], notice: userNotice(steer, episode, agentId !== null) };
}

function isGreen({ steps }: Trajectory, batch: Step[]): boolean {
  const passes = (step: Step) => isTestRun(step) && step.outcome === "ok" && step.counts?.passed !== 0;
  const pass = batch.findLast((step) => isTestRun(step) || step.changes);
  if (!pass || !passes(pass)) return false;
  const previous = steps.findLast((step) => step.n < pass.batch && passes(step));
  return steps.some((step) => step.changes && step.n > (previous?.n ?? 0));
}
