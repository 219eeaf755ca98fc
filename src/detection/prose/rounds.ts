// States that come round again in the same order: CYCLING, and OSCILLATING where a round of two undoes itself.
import { centroid, distance, mean } from "../../geometry/geometry";
import { MAX_LAG } from "../../geometry/recurrence";
import { bringsNews, countsDown, goingBack, placesOf, recoveriesIn } from "./news";
import {
  areChores,
  type Finding,
  likeness,
  likenessAt,
  pointsOf,
  REWORDING,
  resultOf,
  type State,
  tone,
  trouble,
} from "./run";

type Gap = (a: State, b: State) => number;

/** Rounds that are told in new words each time are looked for in this many states, and up to this length. */
const RETOLD = { states: 12, period: 5 };
/** How much more alike states must be a round apart than at other intervals. */
const RHYTHM = 0.14;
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

/** How far the likeness of states a round apart stands out from that at the shorter intervals and the next longer one. */
export function rhythmOf(states: State[], period: number): number {
  const lags = Array.from({ length: period + 1 }, (_, i) => likenessAt(states, i + 1));
  const [atPeriod = 0, others] = [lags[period - 1], lags.toSpliced(period - 1, 1)];
  // A run that moves steadily on is most alike at the shortest interval, and has no rhythm.
  return atPeriod > Math.max(...others) ? atPeriod - mean(others) : 0;
}

/** Rounds that are told in new words each time. */
export function retoldRounds(all: State[]): Finding | undefined {
  const states = all.slice(-RETOLD.states);
  for (let period = 2; period <= RETOLD.period && states.length > 2 * period + 1; period++) {
    // Two rounds of a long period can match by chance.
    const needed = states.length < 3 * period - 1 ? 1.5 * RHYTHM : RHYTHM;
    // The last states have to be part of it, or the run has moved on.
    const stillGoing =
      likenessAt(states.slice(-period - 2), period) > likenessAt(states, period) / 2 &&
      likenessAt(states.slice(-period - 1), period) > 0.1;
    if (rhythmOf(states, period) < needed || !stillGoing) continue;
    // If one place in the round is about something else each time, the others are the routine that follows new work.
    const allReturn = placesOf(states, period).every((visits) => likeness(visits) > 0.2);
    return cycle(states, period, period > 2 && states.length >= 3 * period && allReturn && !areChores(states));
  }
}

/** Red and green in turn, in rounds of any length. */
export function redAndGreen(all: State[]): Finding | undefined {
  const shownBy = all.slice(-RETOLD.states);
  if (recoveriesIn(shownBy) < 3) return;
  const reason = `The last ${shownBy.length} states tell of failing and passing in turn.`;
  return {
    regime: "CYCLING",
    reason,
    shownBy,
    troubled: false,
    prescription: "Continue while each round ends in a pass.",
  };
}

/** The mean distance of a round's states from their centre. */
function amplitudeOf(round: State[]): number {
  const centre = centroid(pointsOf(round));
  return mean(round.map(({ point }) => distance(point, centre)));
}

function cycle(shownBy: State[], period: number, longEnough: boolean): Finding {
  const repeat = `${shownBy.length} recent states repeat a round of ${period}`;
  const healthy = (reason: string, prescription: string): Finding => ({
    regime: "CYCLING",
    reason,
    shownBy,
    troubled: false,
    prescription,
  });
  const damped = amplitudeOf(shownBy.slice(-period)) < DAMPED * amplitudeOf(shownBy.slice(0, period));
  if (damped || countsDown(shownBy, period)) {
    const sign = damped ? "its steps are drawing together" : "a number in it keeps going down";
    return healthy(`${repeat}, and its amplitude is falling: ${sign}.`, "Continue: the rounds are closing in.");
  }
  if (bringsNews(shownBy, period))
    return healthy(
      `${repeat}. Its amplitude is steady, but each round brings something new.`,
      "Continue while the rounds get further, and perturb when they stop.",
    );
  if (!longEnough)
    return healthy(
      `${repeat}, and its amplitude is steady so far.`,
      "Continue for now, and perturb if the next round ends the same way.",
    );
  return {
    ...trouble("CYCLING", shownBy, `${repeat}, and its amplitude is steady: the rounds keep ending the same way.`),
    prescription: "Perturb it: change something that the rounds have left alone so far.",
  };
}
