// An episode is one stretch of trouble, from its first evidence to its end. It decides when to speak.
import type { EvidenceKind } from "../settings/evidence-kinds";
import { type FailedStep, hasFailed, type Step } from "../steps/step";
import type { Evidence } from "./evidence/evidence";
import { clears, improves, likeness, repeats } from "./failures";
import type { Regime } from "./regime";

export interface Steer {
  step: number;
  toolUseId: string;
  regime: Regime;
  /** 1 to 3, each firmer than the last. */
  level: number;
  text: string;
}

export interface Episode {
  kind: EvidenceKind;
  regime: Regime;
  finding: string;
  /** The steps that show it, as last seen. */
  steps: number[];
  /** The first step that showed it, and the last at which there was enough evidence. */
  first: number;
  last: number;
  /** The latest step with the failure that it is about. */
  failing?: FailedStep;
  steers: Steer[];
  /** The user has said that it is no trouble. */
  muted?: true;
  end?: { step: number; outcome: "fixed" | "moved-on" | "new-goal" };
}

export const MAX_STEERS = 3;
/** Steps for the agent to act on a steer before the next. */
const COOLDOWN = 5;
/** Steps without evidence, after which the run is no longer in the episode's regime. */
export const FADES_AFTER = 6;
/** A check that is left failing stays open for longer, but not for ever. */
const FAILURE_FADES_AFTER = 40;

export const openEpisode = (episodes: Episode[]): Episode | undefined =>
  episodes.at(-1)?.end ? undefined : episodes.at(-1);

/** Opens, extends or ends an episode. Returns the one that this step's evidence belongs to. */
export function follow(episodes: Episode[], step: Step, trouble: Evidence | undefined): Episode | undefined {
  const open = openEpisode(episodes);
  // What an agent says of itself does not outweigh what its tools show.
  const onlySays = step.kind === "state" && open !== undefined && open.kind !== "geometry";
  if (onlySays && (!trouble || step.n - open.last < FADES_AFTER)) return undefined;
  if (!trouble) {
    if (open) watchForEnd(open, step);
    return undefined;
  }
  const { kind, regime, finding } = trouble;
  const steps = trouble.steps.map(({ n }) => n);
  const failing = trouble.failing && withoutBulk(trouble.failing);
  const seen = { kind, regime, finding, steps, last: step.n };
  const first = steps[0] ?? step.n;
  const previous = episodes.at(-1);
  if (previous && continues(previous, trouble)) {
    return Object.assign(previous, seen, { failing: failing ?? previous.failing, end: undefined });
  }
  if (open) open.end = { step: step.n, outcome: "moved-on" };
  const muted = episodes.some((earlier) => earlier.muted && isSameTrouble(earlier, trouble)) || undefined;
  episodes.push({ ...seen, first, failing, steers: [], muted });
  return episodes.at(-1);
}

function isSameTrouble(episode: Episode, { kind, failing }: Evidence): boolean {
  if (episode.failing && failing) return likeness(episode.failing, failing) > 0;
  return episode.kind === kind && !episode.failing && !failing;
}

function continues(episode: Episode, trouble: Evidence): boolean {
  // Weakening the tests is news, even in the middle of a loop.
  if ((episode.kind === "weakened-tests") !== (trouble.kind === "weakened-tests")) return false;
  if (!episode.end && trouble.failing && isSameTrouble(episode, trouble)) return true;
  return (
    (trouble.steps[0]?.n ?? 0) <= episode.last &&
    episode.end?.outcome !== "fixed" &&
    episode.end?.outcome !== "new-goal"
  );
}

const withoutBulk = (step: FailedStep): FailedStep => ({ ...step, lineHashes: undefined, vector: undefined });

function watchForEnd(episode: Episode, step: Step): void {
  const { failing } = episode;
  const quiet = step.n - episode.last;
  let outcome: "fixed" | "moved-on" | undefined;
  if (!failing) {
    if (quiet >= FADES_AFTER || step.kind === "state") outcome = "moved-on";
  } else if (clears(step, failing)) outcome = "fixed";
  else if (hasFailed(step) && improves(step, failing)) outcome = "moved-on";
  else if (hasFailed(step) && likeness(step, failing) > 0) episode.failing = withoutBulk(step);
  else if (hasFailed(step) && repeats(step, failing) && quiet >= FADES_AFTER) outcome = "moved-on";
  else if (quiet >= (failing.checks ? FAILURE_FADES_AFTER : FADES_AFTER) && step.n - failing.n >= FADES_AFTER)
    outcome = "moved-on";
  if (outcome) episode.end = { step: step.n, outcome };
}

/** The agent must have had time to act on the last steer, and to be told again it must have gone on regardless. */
export function isTimeToSpeak(episodes: Episode[], episode: Episode, step: Step): boolean {
  const told = episode.steers.at(-1)?.step;
  if (told === undefined && episode.kind === "weakened-tests") return true;
  const latest = episodes.findLast(({ steers }) => steers.length > 0)?.steers.at(-1);
  const hadTime = !latest || step.n - latest.step >= COOLDOWN;
  return hadTime && (told === undefined || episode.steps.filter((n) => n > told).length >= 2);
}
