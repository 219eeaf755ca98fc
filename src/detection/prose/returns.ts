// States that keep returning to the same ground in new words. Their tone tells STUCK from OSCILLATING, and both from work.
import { dot } from "../../embedding/vector";
import { mean, type Point } from "../../geometry/geometry";
import { toneOf } from "../../geometry/tone";
import { countsDown, goingBack, recoveriesIn, shareRepeating } from "./news";
import { rhythmOf } from "./rounds";
import { areChores, type Finding, RECENT, resultOf, type State, tone, trouble } from "./run";

const REACH = 10;
/** The tone of failure that STUCK takes. */
const FAILING = { idle: 0.21, trying: 0.35, unadmitted: 0.43 };

/** The latest states, if they lie this close to earlier ones. The state just before does not count: work follows on. */
function returning(all: State[], closeness: number): State[] | undefined {
  const states = all.slice(-REACH);
  const recent = states.slice(-RECENT);
  if (states.length < RECENT || areChores(recent)) return;
  const nearest = states.map(({ point }, i) =>
    Math.max(...states.slice(0, Math.max(0, i - 1)).map((earlier) => dot(point, earlier.point))),
  );
  const movedOn = (nearest.at(-1) ?? 0) < 0.2;
  return !movedOn && mean(nearest.slice(-4)) >= closeness ? recent : undefined;
}

export function stuck(states: State[]): Finding | undefined {
  const recent = returning(states, 0.42);
  if (!recent) return;
  const failing = tone(recent, "failing");
  const admitted = shareRepeating(states.slice(-REACH)) > 0;
  const trying = tone(recent, "editing") > 0.28;
  // Healthy debugging is all about a failure too. It makes changes, and does not say "still" or "again".
  const needed = admitted ? FAILING[trying ? "trying" : "idle"] : FAILING.unadmitted;
  if (failing < needed || (trying && tone(recent, "succeeding") > failing)) return;
  const recovers = resultOf(recent.slice(-2)) > 0.15 || recoveriesIn(recent) > 0;
  const mixed = !admitted && recent.some((state) => resultOf([state]) > 0.1);
  if (recovers || mixed || (countsDown(recent, 1) && tone(recent, "succeeding") > 0.2)) return;
  return trouble("STUCK", recent, `The last ${recent.length} states keep coming back to the same problem.`);
}

export function swinging(states: State[], goal: Point | null): Finding | undefined {
  const recent = returning(states, 0.3);
  if (!recent) return;
  const undoing = tone(recent, "undoing");
  const reversals = goingBack(states.slice(-8)).length;
  // An agent that is stuck says "again" as well, so that counts only beside going back, and amid failures twice.
  const repeating = reversals > 0 ? shareRepeating(states.slice(-8)) : 0;
  if (tone(recent, "failing") > 0.25 && (reversals < 2 || tone(recent, "editing") < 0)) return;
  const takenBack = repeating >= 0.35 && repeating + 1.5 * undoing + reversals / 20 >= 0.62;
  // Two prototypes that are built in turn alternate too, but nothing is being decided.
  const deciding = undoing + tone(recent, "choosing") + (goal ? 0.7 * toneOf([goal], "choosing") : 0) + repeating / 2;
  const alternates = rhythmOf(states.slice(-8), 2) >= 0.08;
  const undecided = alternates ? deciding >= 0.5 : deciding >= 0.7 && repeating >= 0.25;
  if (!takenBack && !undecided) return;
  return trouble("OSCILLATING", recent, `The last ${recent.length} states go back and forth between two choices.`);
}
