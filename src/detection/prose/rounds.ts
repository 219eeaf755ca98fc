// States that come round again in the same order: OSCILLATING and CYCLING.
import { atLag, distance, mean } from "../../geometry/geometry";
import { MAX_LAG } from "../../geometry/recurrence";
import { type Finding, figure, pointsOf, REWORDING, type State, textsOf } from "./run";
import { advances, isChore } from "./words";

type Gap = (a: State, b: State) => number;

export function rounds(states: State[]): Finding | undefined {
  const known: number[] = [];
  const gap: Gap = (a, b) => (known[a.index * states.length + b.index] ??= distance(a.point, b.point));
  for (let period = 2; period <= Math.min(MAX_LAG, states.length / 2); period++) {
    // Nothing later shows which state of the last round is an aside, so each is tried.
    const traces = Array.from({ length: period }, (_, aside) => trace(states, period, aside, gap));
    const shownBy = traces.reduce((best, next) => (next.length > best.length ? next : best));
    const asides = states.length - (shownBy[0]?.index ?? 0) - shownBy.length;
    if (shownBy.length >= 2 * period + asides) return describe(shownBy, period, asides);
  }
}

/**
 * Walks back for as long as each state matches the one a round later, stepping over asides.
 * An odd state is no aside if the next follows from it, or if another is only a round away: then those are the work.
 */
function trace(states: State[], period: number, firstAside: number, gap: Gap): State[] {
  const members: State[] = [];
  let sinceAside = Number.POSITIVE_INFINITY;
  for (const [back, state] of states.toReversed().entries()) {
    const fits = members.length < period ? back === 0 || back !== firstAside : returns(state, members, period, gap);
    if (!fits && (sinceAside <= period || members.slice(0, 1).some((next) => gap(state, next) < REWORDING))) break;
    if (fits) members.unshift(state);
    sinceAside = fits ? sinceAside + 1 : 0;
  }
  return members;
}

/** Near to its counterpart, and clearly nearer than to the states between. */
function returns(state: State, later: State[], period: number, gap: Gap): boolean {
  const back = gap(state, later[period - 1] ?? state);
  if (back >= REWORDING) return false;
  return Math.max(back, 0.1) < 0.75 * mean(later.slice(0, period - 1).map((between) => gap(state, between)));
}

function describe(shownBy: State[], period: number, asides: number): Finding {
  const texts = textsOf(shownBy);
  // Twice round is only a retry, unless a choice is undone with nothing in between.
  const undone = period === 2 && asides === 0 && !texts.every(isChore);
  const troubled = (undone || texts.length >= 3 * period) && !advances(texts, period);
  const swinging = troubled && period === 2;
  const [back, step] = [period, 1].map((lag) => figure(mean(atLag(pointsOf(shownBy), lag, distance))));
  const pattern = swinging ? "alternate between two positions" : `repeat a round of ${period}`;
  const reason = `${texts.length} recent states ${pattern}${troubled ? " with nothing new" : ""}: on average each is ${back} from its counterpart a round before, and ${step} from the previous one.`;
  return { regime: swinging ? "OSCILLATING" : "CYCLING", reason, shownBy, troubled };
}
