// States recorded as prose have no results to read, so their geometry decides.
// With MiniLM a rewording lies up to about 0.8 away, the next step of a task about 1.0 to 1.3, and unrelated text 1.4.
import { atLag, cosine, distance, mean, type Point, stepDistances, variance } from "../dynamics/geometry";
import { DISTANCE_FLOOR, type Motion, motionOf } from "../dynamics/motion";
import { MAX_LAG } from "../dynamics/recurrence";
import type { SignalOptions } from "../dynamics/signals";
import { count } from "../steps/text";
import type { Regime } from "./regime";

export interface ProseVerdict {
  regime: Regime;
  /** One sentence, with the figures. */
  reason: string;
  /** How many of the latest states show it. */
  span: number;
}

interface Run extends Motion {
  states: readonly Point[];
  /** The window's step distances. */
  steps: number[];
  goal: Point | null;
}

const REWORDING = 0.8;
const TWEAK = 0.4;
const STANDSTILL = 0.2;
/** The mean distance within which 3, 4, 5, and 6 or more states say one thing. Fewer states need to be more alike. */
const SAME_THING = [0.15, 0.4, 0.6, 0.7];
const OFF_GOAL = { each: 0.15, mean: 0.05, fall: 0.3, kinship: 0.15, states: 4 };
const UNRELATED = { kinship: 0.05, step: 1.2, states: 5 };

const figure = (value: number) => value.toFixed(2).replace("-0.00", "0.00");
const trailing = <T>(items: readonly T[], holds: (item: T, i: number) => boolean) =>
  items.length - 1 - items.findLastIndex((item, i) => !holds(item, i));
const pairwise = (states: readonly Point[], measure: typeof distance) =>
  mean(states.flatMap((_, i) => atLag(states, i + 1, measure)));

/** Steps that shrink or grow by a constant factor are going somewhere, however small. Rewordings only jitter. */
function steady({ steps, lambda }: Run): boolean {
  const logs = steps.map((step) => Math.log(Math.max(step, DISTANCE_FLOOR)));
  const rates = logs.slice(1).map((log, i) => log - (logs[i] ?? log));
  // A short run can be regular by chance.
  const tolerance = rates.length < 4 ? 0.003 : 0.04;
  return (
    Math.abs(lambda) > 0.05 &&
    rates.length > 1 &&
    rates.every((rate) => rate * lambda > 0) &&
    variance(rates) < tolerance
  );
}

function repeating({ states }: Run): ProseVerdict | undefined {
  for (let period = 2; period <= MAX_LAG; period++) {
    const returns = trailing(states, (state, i) => {
      if (i < period) return false;
      const [back = 0, ...between] = states.slice(i - period, i).map((earlier) => distance(state, earlier));
      return back < REWORDING && Math.max(back, 0.1) < 0.75 * mean(between);
    });
    if (returns < Math.max(3, period)) continue;
    const span = returns + period;
    const [back, step] = [period, 1].map((lag) => figure(mean(atLag(states.slice(-span), lag, distance))));
    const pattern = period === 2 ? "alternate between two positions" : `repeat a round of ${period}`;
    const reason = `The last ${span} states ${pattern}: on average each is ${back} from the state ${period} before it, and ${step} from the previous one.`;
    return { regime: period === 2 ? "OSCILLATING" : "CYCLING", reason, span };
  }
}

/** Slowing down to tweaks. A run that jumps to one spot and stays there is stuck instead. */
function levelling(run: Run): ProseVerdict | undefined {
  const { steps, trend, velocity } = run;
  const tweaks = trailing(steps, (step) => step < TWEAK);
  const size = mean(steps.slice(-tweaks));
  const approach = steps.at(-tweaks - 1) ?? Number.POSITIVE_INFINITY;
  const slowed = steady(run) ? velocity < STANDSTILL : approach < 0.9 && size > DISTANCE_FLOOR && trend < -0.05;
  if (tweaks < 2 || steps.length < 4 || trend >= -0.01 || !slowed) return;
  const reason = `The last ${tweaks + 1} states differ by only ${figure(size)} a step, down from ${figure(Math.max(...steps))}.`;
  return { regime: "PLATEAU", reason, span: tweaks + 1 };
}

function standing(run: Run): ProseVerdict | undefined {
  const { states, steps, trend, lambda } = run;
  if (steady(run) && (lambda > 0 || trend < -0.01)) return;
  for (let span = steps.length + 1; span >= 3; span--) {
    const limit = SAME_THING[Math.min(span - 3, SAME_THING.length - 1)] ?? 0;
    const group = states.slice(-span);
    const spread = pairwise(group, distance);
    // A tight group must not carry along a state that has left it, or that came before it.
    const belongs = (state: Point) =>
      mean(group.map((other) => distance(state, other))) < Math.min(limit + 0.1, 2 * spread + 0.1);
    if (spread >= limit || !group.every(belongs)) continue;
    const reason = `The last ${span} states say much the same: they are ${figure(spread)} apart on average, where unrelated text is 1.4.`;
    return { regime: "STUCK", reason, span };
  }
}

/** Chores such as linting and committing are far from any goal too, but they are akin to each other. */
function leavingGoal({ states, goal }: Run): ProseVerdict | undefined {
  if (!goal) return;
  const closeness = states.map((state) => cosine(state, goal));
  const span = trailing(closeness, (value) => value < OFF_GOAL.each);
  const [best, now] = [Math.max(...closeness), mean(closeness.slice(-OFF_GOAL.states))];
  const akin = pairwise(states.slice(-OFF_GOAL.states), cosine) >= OFF_GOAL.kinship;
  if (span < OFF_GOAL.states || now >= OFF_GOAL.mean || best - now < OFF_GOAL.fall || akin) return;
  const reason = `The last ${span} states have left the goal: similarity to it fell from ${figure(best)} to ${figure(now)}.`;
  return { regime: "DIVERGING", reason, span };
}

/** Healthy steps average over 1 as well, and their trend is up half the time, so the rise has to be unbroken. */
function scattering({ states, steps, velocity, goal }: Run): ProseVerdict | undefined {
  const rises = trailing(steps, (step, i) => step > (steps[i - 1] ?? step) + 0.01);
  const [from = 0, to = 0] = [steps.at(-rises - 1), steps.at(-1)];
  if (rises >= 5 && velocity > 1) {
    const reason = `The distance between states has grown ${rises} times running, from ${figure(from)} to ${figure(to)}.`;
    return { regime: "DIVERGING", reason, span: rises + 2 };
  }
  const latest = states.slice(-UNRELATED.states);
  const kinship = pairwise(latest, cosine);
  const jumping = stepDistances(latest).every((step) => step > UNRELATED.step);
  if (goal || latest.length < UNRELATED.states || kinship >= UNRELATED.kinship || !jumping) return;
  const reason = `The last ${latest.length} states share no subject: their mean similarity to each other is ${figure(kinship)}.`;
  return { regime: "DIVERGING", reason, span: latest.length };
}

function healthy({ steps, lambda, velocity }: Run): ProseVerdict {
  const span = steps.length + 1;
  const figures = `λ is ${figure(lambda)} and the mean step is ${figure(velocity)}`;
  return lambda < -0.05
    ? { regime: "CONVERGING", reason: `The steps between the last ${span} states have shrunk: ${figures}.`, span }
    : { regime: "EXPLORING", reason: `The last ${span} states show no lasting repetition: ${figures}.`, span };
}

export function classifyProse(states: readonly Point[], { window, goal = null }: SignalOptions): ProseVerdict {
  if (states.length < 3) {
    const reason = `A regime takes 3 states, and this run has ${count(states.length, "state")}.`;
    return { regime: "UNKNOWN", reason, span: states.length };
  }
  const distances = stepDistances(states.slice(-window - 2));
  const run = { ...motionOf(distances, window), states, steps: distances.slice(-window), goal };
  return repeating(run) ?? levelling(run) ?? standing(run) ?? leavingGoal(run) ?? scattering(run) ?? healthy(run);
}
