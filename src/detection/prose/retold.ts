// Turns the likeliest pattern into a finding, with its reason and the states that show it.
import { type Point, sum } from "../../geometry/geometry";
import type { Regime } from "../regime";
import { bearing, type Cosines, featuresOf, returnsOf, rhythmOf } from "./features";
import { isCounter, levelSeries, numbersOf, trendLength } from "./figures";
import { countsDown, saysAgain, saysSolved } from "./news";
import { likelyPatterns, type Model, PATTERNS, type Pattern } from "./patterns";
import { cycling } from "./rounds";
import { areChores, type Finding, RECENT, resultOf, type State, textsOf, tone, trouble } from "./run";

/** How likely trouble must be. A false alarm costs more than a late one. */
const SURE = 0.7;
/** The tone of a state that plainly tells of success. */
const SUCCESS = 0.55;
/** A last state with no greater cosine to any earlier one has moved on. */
const MOVED_ON = 0.15;
/** And one with a greater cosine than this is a step that has come round before. */
const SAME_STEP = 0.5;
/** By how much the cosine to the goal must have fallen. */
const LEFT_GOAL = 0.1;
const PERIODS = [2, 3, 4];

export function retold(states: State[], goal: Point | null, cosines: Cosines, model?: Model): Finding {
  const likely = likelyPatterns(featuresOf(states, goal, cosines), model);
  const risk = sum(likely.map(({ pattern, chance }) => (PATTERNS[pattern].troubled ? chance : 0)));
  const enough = states.length >= RECENT;
  const suspect = risk >= 0.5 && !areChores(states.slice(-RECENT));
  const fits = (name: Pattern) => PATTERNS[name].troubled === suspect && (enough || name !== "ITERATING");
  const pattern = likely.find((each) => fits(each.pattern))?.pattern ?? "EXPLORING";
  const over = ending(states, pattern, returnsOf(cosines).at(-1) ?? 0);
  if (over) return over;
  if (!suspect || (enough && risk >= SURE)) return FINDINGS[pattern](states, goal, cosines);
  return pattern === "WANDERING" ? exploring(states) : unclear(states);
}

/** The model averages over several states, so it would be late to see that the last has succeeded or moved on. */
function ending(states: State[], pattern: Pattern, closeness: number): Finding | undefined {
  const { regime, troubled } = PATTERNS[pattern];
  if (["CONVERGING", "EXPLORING", "WANDERING"].includes(pattern)) return;
  const shownBy = states.slice(-1);
  const succeeded = resultOf(shownBy) > SUCCESS || (regime === "STUCK" && shownBy.some(saysSolved));
  // A round can hold a success that never lasts, such as a restart.
  const isRoutine = shownBy.some(saysAgain) || (regime === "CYCLING" && closeness > SAME_STEP);
  if (troubled && succeeded && !isRoutine)
    return { regime: "CONVERGING", reason: "The last state tells of success.", shownBy, troubled: false };
  if (regime !== "DIVERGING" && closeness < MOVED_ON)
    return { regime: "EXPLORING", reason: "The last state has moved on to something new.", shownBy, troubled: false };
}

function unclear(states: State[]): Finding {
  const prescription = "Carry on. It is too early to tell whether this is trouble.";
  return { ...lately("UNKNOWN", states, "show no clear pattern yet"), troubled: false, prescription };
}

const FINDINGS: Record<Pattern, (states: State[], goal: Point | null, cosines: Cosines) => Finding> = {
  CONVERGING: converging,
  EXPLORING: exploring,
  ITERATING: (states, _, cosines) => rounds(states, cosines, false),
  LOOPING: (states, _, cosines) => rounds(states, cosines, true),
  STUCK: (states) => lately("STUCK", states, "keep coming back to the same problem"),
  OSCILLATING: oscillating,
  PLATEAU: plateau,
  WORSENING: (states) => lately("DIVERGING", states, "tell of things getting worse"),
  WANDERING: wandering,
};

function lately(regime: Regime, states: State[], what: string, count = RECENT): Finding {
  const shownBy = states.slice(-count);
  return trouble(regime, shownBy, `The last ${shownBy.length} states ${what}.`);
}

export function oscillating(states: State[]): Finding {
  return lately("OSCILLATING", states, "go back and forth between two choices");
}

export function converging(states: State[]): Finding {
  return { ...lately("CONVERGING", states, "are closing in on a result"), troubled: false };
}

export function exploring(states: State[]): Finding {
  // One plain edit is enough, and so are a few likely ones.
  const editing = sum(states.map((state) => Math.max(0, tone([state], "editing") - 0.35))) > 0.3;
  const prescription = editing
    ? "Editing has begun, so it is time to commit to one approach."
    : "Carry on looking. There is no need to commit to an approach yet.";
  return { ...lately("EXPLORING", states, "keep covering new ground"), troubled: false, prescription };
}

/** The length of a round is only a guess here, so the reason leaves it out. */
function rounds(states: State[], cosines: Cosines, stalled: boolean): Finding {
  const period = PERIODS.reduce((best, next) => (rhythmOf(cosines, next) > rhythmOf(cosines, best) ? next : best));
  const shownBy = states.slice(-3 * period);
  const falling = trendLength(textsOf(shownBy).map(numbersOf), (before, after) => after < before) >= 3;
  const course = stalled ? "stalled" : falling && countsDown(shownBy, period) ? "countdown" : "news";
  return cycling(shownBy, `The last ${shownBy.length} states repeat a round of steps`, course);
}

function plateau(states: State[]): Finding {
  const recent = states.slice(-RECENT);
  const series = levelSeries(textsOf(recent));
  if (series.length < 3 || isCounter(series)) return lately("PLATEAU", states, "tell of changes that gain little", 4);
  const values = series.map(({ value }) => value);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const level = low < high ? `between ${low} and ${high}` : `at ${low}`;
  const shownBy = series.flatMap(({ at }) => recent[at] ?? []);
  return trouble("PLATEAU", shownBy, `${series.length} recent states report much the same figure: it stays ${level}.`);
}

function wandering(states: State[], goal: Point | null): Finding {
  if (bearing(states, goal).leftGoal < LEFT_GOAL) return exploring(states);
  return lately("DIVERGING", states, `have moved away from ${goal ? "the goal" : "what the run began with"}`, 4);
}
