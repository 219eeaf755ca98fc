// Two subjects in strict turn, with a choice made on both sides. The small words of the states play no part.
import { dot } from "../../embedding/vector";
import { mean } from "../../geometry/geometry";
import { placesOf } from "./news";
import { RECENT, type State, tone } from "./run";

/** By how much the cosine within a side must exceed that across. */
const CONTRAST = 0.12;
/** The tone of choosing on each side. Edits and tests alternate too, and so does work on both branches of a fork. */
const CHOOSING = 0.2;

const likenessTo = (state: State, others: State[]): number =>
  mean(others.filter((other) => other !== state).map(({ point }) => dot(state.point, point)));

export function isSwing(states: State[]): boolean {
  if (states.length < RECENT) return false;
  const sides = placesOf(states.slice(-RECENT), 2);
  if (sides.some((side) => tone(side, "choosing") < CHOOSING)) return false;
  const leanings = sides.flatMap((own, i) =>
    own.map((state) => likenessTo(state, own) - likenessTo(state, sides[1 - i] ?? [])),
  );
  return Math.min(...leanings) > 0 && mean(leanings) >= CONTRAST;
}
