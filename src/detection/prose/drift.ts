// States that leave the goal, or each other: DIVERGING.
import { cosine, mean, type Point, stepDistances, sum } from "../../geometry/geometry";
import {
  areChores,
  type Finding,
  isChore,
  likeness,
  likenessAt,
  pointsOf,
  RECENT,
  type Run,
  type State,
  tone,
  trailing,
  trouble,
} from "./run";

const OFF_GOAL = { each: 0.15, mean: 0.05, fall: 0.3, likeness: 0.15, states: 4 };
const SIDETRACK = { states: 10, mean: 0.17, fall: 0.15, evidence: 4.6 };
const UNRELATED = { likeness: 0.05, step: 1.2, states: 5 };
/** Healthy steps average over 1 as well, and 5 rises running come by chance once in 720 states. */
const RISES = 7;

export function drift(run: Run, goal: Point | null): Finding | undefined {
  return (goal ? sidetracked(run.states, goal) : undefined) ?? flyingApart(run, goal);
}

function flyingApart(run: Run, goal: Point | null): Finding | undefined {
  const work = run.states.filter((state) => !isChore(state));
  if (work.at(-1) !== run.states.at(-1) || areChores(run.states.slice(-RECENT))) return;
  return (goal ? leavingGoal(work, goal) : scattering(work)) ?? accelerating(run);
}

const leftGoal = (shownBy: State[]) =>
  trouble("DIVERGING", shownBy, `${shownBy.length} recent states have little to do with the goal.`);

/** Closing work such as the changelog and the release is far from any goal too, but its states are akin. */
function leavingGoal(states: State[], goal: Point): Finding | undefined {
  const values = states.map(({ point }) => cosine(point, goal));
  const away = trailing(values, (value) => value < OFF_GOAL.each);
  if (away < OFF_GOAL.states) return;
  const latest = states.slice(-OFF_GOAL.states);
  const now = mean(values.slice(-OFF_GOAL.states));
  if (now >= OFF_GOAL.mean || Math.max(...values) - now < OFF_GOAL.fall || areChores(latest)) return;
  if (likeness(latest) < OFF_GOAL.likeness && tone(latest, "succeeding") < 0.25) return leftGoal(states.slice(-away));
}

/** One thing leads to another: each state follows from the last and from none before, and nothing gets finished. */
function sidetracked(all: State[], goal: Point): Finding | undefined {
  if (all.length < RECENT || all.slice(-2).some(isChore)) return;
  const states = all.slice(-SIDETRACK.states);
  const [recent, latest] = [states.slice(-RECENT), states.slice(-OFF_GOAL.states)];
  const values = states.map(({ point }) => cosine(point, goal));
  const now = mean(values.slice(-OFF_GOAL.states));
  const fall = Math.max(...values.slice(0, 3)) - now;
  if (now >= SIDETRACK.mean || fall < SIDETRACK.fall) return;
  // Work that has stopped at one subject may have found its solution there.
  if (likenessAt(latest, 2) > 0.4) return;
  const followsOn = likenessAt(states, 1) - mean([3, 4, 5].map((lag) => likenessAt(states, lag)));
  // A survey of the options is all over the place too, but builds nothing, and no item leads to the next.
  if (followsOn < 0.1 && tone(recent, "editing") < 0.15) return;
  const nearStart = mean(
    states.slice(-3).flatMap((late) => states.slice(0, 2).map((early) => cosine(late.point, early.point))),
  );
  const evidence = sum([
    6.5 * fall,
    -12.9 * now,
    10.6 * followsOn,
    -12 * nearStart,
    10.3 * tone(recent, "looking"),
    6.2 * tone(recent, "editing"),
    -6.4 * tone(latest, "succeeding"),
    -20 * tone(recent, "routine"),
  ]);
  // The shortest runs are the likeliest to look so by chance.
  if (evidence >= SIDETRACK.evidence + Number(all.length === RECENT)) return leftGoal(latest);
}

function scattering(states: State[]): Finding | undefined {
  const latest = states.slice(-UNRELATED.states);
  const jumping = stepDistances(pointsOf(latest)).every((step) => step > UNRELATED.step);
  if (latest.length < UNRELATED.states || likeness(latest) >= UNRELATED.likeness || !jumping) return;
  return trouble("DIVERGING", latest, `${latest.length} recent states have no subject in common.`);
}

function accelerating({ states, steps, velocity }: Run): Finding | undefined {
  const rises = trailing(steps, (step, i) => step > (steps[i - 1] ?? step) + 0.01);
  if (rises < RISES || velocity <= 1) return;
  return trouble(
    "DIVERGING",
    states.slice(-rises - 2),
    `The jump from one state to the next has grown ${rises} times running.`,
  );
}
