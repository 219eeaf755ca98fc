// States that leave the goal, or each other: DIVERGING.
import { cosine, mean, type Point, stepDistances } from "../../geometry/geometry";
import { type Finding, figure, pairwise, pointsOf, type Run, type State, trailing } from "./run";
import { isChore } from "./words";

const OFF_GOAL = { each: 0.15, mean: 0.05, fall: 0.3, kinship: 0.15, states: 4 };
const UNRELATED = { kinship: 0.05, step: 1.2, states: 5 };
/** Healthy steps average over 1 as well, and 5 rises running come by chance once in 720 states. */
const RISES = 7;

const diverging = (shownBy: State[], reason: string): Finding => ({
  regime: "DIVERGING",
  reason,
  shownBy,
  troubled: true,
});

export function drift(run: Run, goal: Point | null): Finding | undefined {
  const work = run.states.filter(({ text }) => !isChore(text));
  if (work.at(-1) !== run.states.at(-1)) return;
  return (goal ? leavingGoal(run.states, goal) : scattering(work)) ?? accelerating(run);
}

/** Closing work such as the changelog and the release is far from any goal too, but its states are akin. */
function leavingGoal(states: State[], goal: Point): Finding | undefined {
  const closeness = ({ point }: State) => cosine(point, goal);
  const values = states.map(closeness);
  const away = states.slice(states.length - trailing(values, (value) => value < OFF_GOAL.each));
  const shownBy = away.filter(({ text }) => !isChore(text));
  if (shownBy.length < OFF_GOAL.states) return;
  const latest = shownBy.slice(-OFF_GOAL.states);
  const [best, now] = [Math.max(...values), mean(latest.map(closeness))];
  if (now >= OFF_GOAL.mean || best - now < OFF_GOAL.fall || pairwise(latest, cosine) >= OFF_GOAL.kinship) return;
  const fall = `similarity to it fell from ${figure(best)} to ${figure(now)}`;
  return diverging(shownBy, `${shownBy.length} recent states have left the goal: ${fall}.`);
}

function scattering(states: State[]): Finding | undefined {
  const latest = states.slice(-UNRELATED.states);
  const kinship = pairwise(latest, cosine);
  const jumping = stepDistances(pointsOf(latest)).every((step) => step > UNRELATED.step);
  if (latest.length < UNRELATED.states || kinship >= UNRELATED.kinship || !jumping) return;
  const similarity = `their mean similarity to each other is ${figure(kinship)}`;
  return diverging(latest, `${latest.length} recent states share no subject: ${similarity}.`);
}

function accelerating({ states, steps, velocity }: Run): Finding | undefined {
  const rises = trailing(steps, (step, i) => step > (steps[i - 1] ?? step) + 0.01);
  if (rises < RISES || velocity <= 1) return;
  const [from, to] = [steps.at(-rises - 1), steps.at(-1)].map((step = 0) => figure(step));
  const reason = `The distance between states has grown ${rises} times running, from ${from} to ${to}.`;
  return diverging(states.slice(-rises - 2), reason);
}
