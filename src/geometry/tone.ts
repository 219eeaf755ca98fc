// A vector mostly carries a sentence's subject. A few directions carry its tone instead: whether it tells of reading,
// editing, failing and so on, in whatever words. bench/prose/fit-tones.mjs finds them for the embedding model.
import { decodeVector, dot, type Vector } from "../embedding/vector";
import { mean, type Point } from "./geometry";
import fitted from "./tones.json";

export type Tone = keyof typeof fitted;
export const TONES = Object.keys(fitted) as Tone[];

const directions: Partial<Record<Tone, Vector>> = {};

/** About 1 if the points plainly have that tone, and about 0 if not. One point alone is often off by 0.3. */
export function toneOf(points: readonly Point[], tone: Tone): number {
  const { scale, offset, direction: encoded } = fitted[tone];
  const direction = directions[tone] ?? decodeVector(encoded);
  directions[tone] = direction;
  return mean(points.map((point) => offset + scale * dot(point, direction)));
}
