// What one step shows: evidence of trouble, or else a healthy regime.
import { embeddedText, type Step } from "../steps/step";
import { PROSE_RULE } from "./episodes";
import type { Evidence, Rule, Scene } from "./evidence/rule";
import { hasFailed } from "./failures";
import { isExpected } from "./goal";
import { healthyRegime, type Reading, TOO_FEW } from "./healthy";
import { classifyProse } from "./prose/classify";
import { prescribe } from "./regime";
import { describeTrap, findTrap } from "./traps";

export interface Assessment {
  step: Step;
  /** Undefined if the step says nothing about the run. */
  reading?: Reading;
  trouble?: Evidence & { rule: string; history?: string };
}

export interface Surroundings extends Pick<Scene, "goal" | "vectors" | "traps"> {
  rules: Rule[];
  window: number;
}

const SCENE_STEPS = 40;

const isWork = ({ kind }: Step) => kind !== "note" && kind !== "refused" && kind !== "state";

/** `history` ends with the step to assess. */
export function assess(history: Step[], step: Step, { rules, window, ...given }: Surroundings): Assessment {
  const sinceGoal = history.filter(({ n }) => n >= (given.goal?.from ?? 0) && n <= step.n);
  if (step.kind === "state")
    return assessStates(
      sinceGoal.filter(({ kind }) => kind === "state"),
      step,
      given,
      window,
    );
  if (!isWork(step)) return { step };

  const scene = { ...given, last: step, steps: sinceGoal.filter(isWork).slice(-SCENE_STEPS) };
  const reading = healthyRegime(
    scene.steps.length < 3 ? history.filter((each) => isWork(each) && each.n <= step.n) : scene.steps,
  );
  for (const rule of rules) {
    const evidence = rule.find(scene);
    if (!evidence || isExpected(evidence.failing, given.goal)) continue;
    const trap = hasFailed(step) && evidence.failing === step && findTrap(step, scene);
    return { step, reading, trouble: { ...evidence, rule: rule.name, history: trap ? describeTrap(trap) : undefined } };
  }
  return { step, reading };
}

/** Prose has no results to compare, so the geometry decides. */
function assessStates(
  all: Step[],
  step: Step,
  { goal, vectors }: Pick<Scene, "goal" | "vectors">,
  window: number,
): Assessment {
  const states = all.slice(-Math.max(SCENE_STEPS, window + 2));
  const texts = states.map(embeddedText);
  const points = vectors([...texts, ...(goal ? [goal.text] : [])]);
  if (states.length < 3) return { step, reading: TOO_FEW };
  if (!points)
    return {
      step,
      reading: { regime: "UNKNOWN", reason: "States in prose need the embedding model, which is missing." },
    };
  const { regime, reason, shownBy, troubled } = classifyProse(points.slice(0, states.length), {
    window,
    texts,
    goal: points[states.length],
  });
  if (!troubled) return { step, reading: { regime, reason } };
  const advice = prescribe(regime, troubled).prescription;
  const steps = states.filter((_, i) => shownBy.includes(i));
  return { step, trouble: { rule: PROSE_RULE, regime, steps, finding: reason, advice } };
}
