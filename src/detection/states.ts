// States recorded as prose have no results to compare, so their geometry names the regime.
import type { Vector } from "../embedding/vector";
import { embeddedText, type Step } from "../steps/step";
import type { Assessment } from "./assess";
import type { Context } from "./evidence/evidence";
import { type Reading, tooFew } from "./healthy";
import { classifyProse } from "./prose/classify";
import { prescribe } from "./regime";

const NO_MODEL: Reading = { regime: "UNKNOWN", reason: "States in prose need the embedding model, which is missing." };

export function assessStates(
  states: Step[],
  { goal, vectors }: Pick<Context, "goal" | "vectors">,
  window: number,
): Assessment {
  const texts = states.map(embeddedText);
  const needs = [...texts, ...(goal ? [goal.text] : [])].filter((text) => !vectors(text));
  if (states.length < 3) return { needs, reading: tooFew(states.length) };
  if (needs.length > 0) return { needs, reading: NO_MODEL };
  const points = texts.map((text) => vectors(text) as Vector);
  const found = classifyProse(points, { window, texts, goal: goal && vectors(goal.text) });
  const { regime, reason, shownBy, troubled, prescription } = found;
  if (!troubled) return { needs, reading: { regime, reason, prescription } };
  const steps = states.filter((_, i) => shownBy.includes(i));
  const advice = prescription ?? prescribe(regime, troubled).prescription;
  return {
    needs,
    reading: { regime, reason, prescription },
    trouble: { kind: "geometry", regime, strength: 1, steps, finding: reason, advice },
  };
}
