// An episode is one stretch of trouble, from its first evidence to its end. It decides when to speak.
import * as z from "zod/mini";
import * as field from "../files/fields";
import { isStep, type Step } from "../steps/step";
import type { Assessment } from "./assess";
import type { Rule } from "./evidence/rule";
import { clears, hasFailed, isSameFailure, rechecks } from "./failures";
import { REGIMES } from "./regime";

const regime = z.enum(REGIMES);

const steerSchema = z.object({
  step: field.number,
  toolUseId: field.text,
  regime,
  /** 1 to 3, each firmer than the last. */
  level: field.number,
  text: field.text,
});

export const episodeSchema = z.object({
  rule: field.text,
  regime,
  finding: field.text,
  /** The steps that show it, as last seen. */
  steps: z.array(field.number),
  /** The first step that showed it, and the last at which a rule found it. */
  first: field.number,
  last: field.number,
  /** The latest step with the failure that it is about. */
  failing: z.optional(z.custom<Step>(isStep)),
  steers: z.array(steerSchema),
  end: z.optional(z.object({ step: field.number, outcome: z.enum(["fixed", "moved-on", "new-goal"]) })),
});

export type Episode = z.infer<typeof episodeSchema>;
export type Steer = z.infer<typeof steerSchema>;

/** The rule of an episode found in states recorded as prose. */
export const PROSE_RULE = "geometry";
export const MAX_STEERS = 3;
/** Steps for the agent to act on a steer before the next. */
const COOLDOWN = 5;
/** Steps without evidence, after which the run is no longer in the episode's regime. */
export const FADES_AFTER = 6;
/** An unresolved failure stays open for longer, but not for ever. */
const FAILURE_FADES_AFTER = 40;

export const openEpisode = (episodes: Episode[]): Episode | undefined =>
  episodes.at(-1)?.end ? undefined : episodes.at(-1);

/** Opens, extends or ends an episode. Returns the one that this step's evidence belongs to. */
export function follow(episodes: Episode[], { step, trouble }: Assessment, rules: Rule[]): Episode | undefined {
  const open = openEpisode(episodes);
  // What an agent says of itself does not outweigh what its tools show.
  if (step.kind === "state" && open && open.rule !== PROSE_RULE && step.n - open.last < FADES_AFTER) return undefined;
  if (!trouble) {
    if (open && (step.kind !== "state" || open.rule === PROSE_RULE)) watchForEnd(open, step, rules);
    return undefined;
  }
  const steps = trouble.steps.map(({ n }) => n);
  const failing = trouble.failing && lighten(trouble.failing);
  const seen = { rule: trouble.rule, regime: trouble.regime, finding: trouble.finding, steps, last: step.n };
  const first = steps[0] ?? step.n;
  const previous = episodes.at(-1);
  const sameFailure =
    open?.failing && hasFailed(open.failing) && trouble.failing && isSameFailure(open.failing, trouble.failing);
  if (previous && (sameFailure || (first <= previous.last && previous.end?.outcome !== "fixed"))) {
    return Object.assign(previous, seen, { failing: failing ?? previous.failing, end: undefined });
  }
  if (open) open.end = { step: step.n, outcome: "moved-on" };
  episodes.push({ ...seen, first, failing, steers: [] });
  return episodes.at(-1);
}

const lighten = <T extends Step>(step: T): T => ({ ...step, prints: undefined, vector: undefined });

function watchForEnd(episode: Episode, step: Step, rules: Rule[]): void {
  const end = (outcome: "fixed" | "moved-on") => {
    episode.end = { step: step.n, outcome };
  };
  const { failing } = episode;
  const quiet = step.n - episode.last;
  const endedBy = rules.find(({ name }) => name === episode.rule)?.endedBy;
  if (endedBy) {
    if (endedBy(step)) end("fixed");
  } else if (!failing || !hasFailed(failing)) {
    if (quiet >= FADES_AFTER || step.kind === "state") end("moved-on");
  } else if (clears(step, failing)) end("fixed");
  else if (hasFailed(step) && isSameFailure(step, failing)) episode.failing = lighten(step);
  else if (
    hasFailed(step) &&
    rechecks(step, failing) &&
    (quiet >= FADES_AFTER || step.failure.size < failing.failure.size)
  )
    end("moved-on");
  else if (quiet >= (failing.check ? FAILURE_FADES_AFTER : FADES_AFTER) && step.n - failing.n >= FADES_AFTER)
    end("moved-on");
}

/** The agent must have had time to act on the last steer, and to be told again it must have gone on regardless. */
export function isTimeToSpeak(episodes: Episode[], episode: Episode, step: Step): boolean {
  const latest = episodes.findLast(({ steers }) => steers.length > 0)?.steers.at(-1);
  const told = episode.steers.at(-1)?.step ?? 0;
  return (!latest || step.n - latest.step >= COOLDOWN) && episode.steps.filter((n) => n > told).length >= 2;
}
