// States that are told in new words each time. No one figure tells their pattern, so a logistic regression weighs them
// all. bench/prose/fit-patterns.mjs fits it.
import { decodeVector, dot, type Vector } from "../../embedding/vector";
import { sum } from "../../geometry/geometry";
import type { Features } from "./features";
import fitted from "./patterns.json";

/** Two regimes come in two patterns each, which have little in common. */
export const PATTERNS = {
  CONVERGING: { regime: "CONVERGING", troubled: false },
  EXPLORING: { regime: "EXPLORING", troubled: false },
  ITERATING: { regime: "CYCLING", troubled: false },
  LOOPING: { regime: "CYCLING", troubled: true },
  STUCK: { regime: "STUCK", troubled: true },
  OSCILLATING: { regime: "OSCILLATING", troubled: true },
  PLATEAU: { regime: "PLATEAU", troubled: true },
  WORSENING: { regime: "DIVERGING", troubled: true },
  WANDERING: { regime: "DIVERGING", troubled: true },
} as const;

export type Pattern = keyof typeof PATTERNS;

interface Weights {
  offset: number;
  figures: Record<string, number>;
  /** The weights of the centre's coordinates, as a length and an encoded direction. */
  scale: number;
  direction: string;
}

export type Model = Record<Pattern, Weights>;

const directions = new WeakMap<Weights, Vector>();

function scoreOf({ figures, centre }: Features, weights: Weights): number {
  const direction = directions.get(weights) ?? decodeVector(weights.direction);
  directions.set(weights, direction);
  const weighed = Object.entries(figures).map(([name, value]) => value * (weights.figures[name] ?? 0));
  return weights.offset + sum(weighed) + weights.scale * dot(centre, direction);
}

/** Each pattern with its probability, the likeliest first. */
export function likelyPatterns(features: Features, model: Model = fitted): { pattern: Pattern; chance: number }[] {
  const patterns = Object.keys(PATTERNS) as Pattern[];
  const scores = patterns.map((pattern) => scoreOf(features, model[pattern]));
  return patterns
    .map((pattern, i) => ({ pattern, chance: 1 / sum(scores.map((score) => Math.exp(score - (scores[i] ?? 0)))) }))
    .sort((a, b) => b.chance - a.chance);
}
