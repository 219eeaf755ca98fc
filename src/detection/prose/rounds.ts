// States that come round again in the same order: CYCLING, and OSCILLATING where a round of two undoes itself.
import { centroid, distance, mean } from "../../geometry/geometry";
import { MAX_LAG } from "../../geometry/recurrence";
import { bringsNews, countsDown, goingBack, placesOf } from "./news";
import { type Finding, pointsOf, REWORDING, resultOf, type State, tone, trouble } from "./run";

type Gap = (a: State, b: State) => number;

/** A round whose amplitude is under this share of the first round's is dying away. */
const DAMPED = 0.8;

/** Rounds in nearly the same words each time. */
export function repeatedRounds(states: State[]): Finding | undefined {
  const known: number[] = [];
  const gap: Gap = (a, b) => (known[a.index * states.length + b.index] ??= distance(a.point, b.point));
  for (let period = 2; period <= Math.min(MAX_LAG, states.length / 2); period++) {
    // Nothing later shows which state of the last round is an aside, so each is tried.
    const traces = Array.from({ length: period }, (_, aside) => trace(states, period, aside, gap));
    const shownBy = traces.reduce((best, next) => (next.length > best.length ? next : best));
    const asides = states.length - (shownBy[0]?.index ?? 0) - shownBy.length;
    if (shownBy.length < 2 * period + asides) continue;
    const isChoice = tone(shownBy, "routine") < 0.2 || tone(shownBy, "choosing") > 0.16;
    // Twice round is only a retry, unless a choice is undone with nothing in between.
    const undone = period === 2 && asides === 0 && isChoice;
    const finding = cycle(shownBy, period, undone || shownBy.length >= 3 * period);
    if (!finding.troubled || period > 2) return finding;
    // Two wordings of one failure can alternate too.
    const oneFailure =
      placesOf(shownBy, 2).every((visits) => resultOf(visits) < -0.3) && goingBack(shownBy).length === 0;
    if (oneFailure) return trouble("STUCK", shownBy, `${shownBy.length} recent states tell of the same failures.`);
    return trouble(
      "OSCILLATING",
      shownBy,
      `${shownBy.length} recent states go back and forth between the same two things.`,
    );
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

/** The mean distance of a round's states from their centre. */
function amplitudeOf(round: State[]): number {
  const centre = centroid(pointsOf(round));
  return mean(round.map(({ point }) => distance(point, centre)));
}

function cycle(shownBy: State[], period: number, longEnough: boolean): Finding {
  const repeat = `${shownBy.length} recent states repeat a round of ${period}`;
  if (amplitudeOf(shownBy.slice(-period)) < DAMPED * amplitudeOf(shownBy.slice(0, period)))
    return cycling(shownBy, repeat, "damped");
  if (countsDown(shownBy, period)) return cycling(shownBy, repeat, "countdown");
  if (bringsNews(shownBy, period)) return cycling(shownBy, repeat, "news");
  return cycling(shownBy, repeat, longEnough ? "stalled" : "early");
}

const CLOSING_IN = "Continue: the rounds are closing in.";
/** Where the rounds are going: how the reason ends, and what to do. */
const COURSES = {
  damped: [", and its amplitude is falling: its steps are drawing together.", CLOSING_IN],
  countdown: [", and its amplitude is falling: a number in it keeps going down.", CLOSING_IN],
  news: [
    ". Its amplitude is steady, but each round brings something new.",
    "Continue while the rounds get further, and perturb when they stop.",
  ],
  early: [
    ", and its amplitude is steady so far.",
    "Continue for now, and perturb if the next round ends the same way.",
  ],
  stalled: [
    ", and its amplitude is steady: the rounds keep ending the same way.",
    "Perturb it: change something that the rounds have left alone so far.",
  ],
} as const;

export function cycling(shownBy: State[], repeat: string, course: keyof typeof COURSES): Finding {
  const [ending, prescription] = COURSES[course];
  return { regime: "CYCLING", reason: repeat + ending, shownBy, troubled: course === "stalled", prescription };
}
