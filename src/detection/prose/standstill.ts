// States that stay in one place, in nearly the same words: STUCK, PLATEAU, or a batch of like tasks.
import { distance, mean } from "../../geometry/geometry";
import { DISTANCE_FLOOR } from "../../geometry/motion";
import { bringsNews } from "./news";
import { areChores, type Finding, isSteady, REWORDING, type Run, runOf, type State, trailing, trouble } from "./run";

const TWEAK = 0.4;
const STANDSTILL = 0.2;
const ASIDE = 1;
/** The mean distance within which 4, 5, and 6 or more states say one thing. Fewer states need to be more alike. */
const SAME_THING = [0.4, 0.7, 0.8];
/** Running the tests and running the linter are as close as two rewordings. */
const SAME_CHORE = 0.3;

export function standstill(states: State[], window: number): Finding | undefined {
  const run = runOf(withoutAsides(states.slice(-2 * window - 4)), window);
  return levelling(run) ?? standing(run);
}

/** An aside is one far state between two that are alike. If every other state is one, they are the work itself. */
function withoutAsides(states: State[]): State[] {
  const detours = states.map(({ point }, i) => {
    const [before, after] = [states[i - 1]?.point, states[i + 1]?.point];
    if (!before || !after || distance(before, after) >= REWORDING) return false;
    return Math.min(distance(point, before), distance(point, after)) > ASIDE;
  });
  return states.filter((_, i) => !detours[i] || detours[i - 2] || detours[i + 2]);
}

/** Slowing down to tweaks. A run that jumps to one spot and stays there is stuck instead. */
function levelling(run: Run): Finding | undefined {
  const { states, steps, trend, velocity } = run;
  const tweaks = trailing(steps, (step) => step < TWEAK);
  if (tweaks < 2 || steps.length < 4) return;
  const shownBy = states.slice(-tweaks - 1);
  const size = mean(steps.slice(-tweaks));
  const approach = steps.at(-tweaks - 1) ?? Number.POSITIVE_INFINITY;
  const slowed = isSteady(run) ? velocity < STANDSTILL : approach < 0.9 && size > DISTANCE_FLOOR && trend < -0.05;
  if (!slowed || trend >= -0.01 || bringsNews(shownBy) || areChores(shownBy)) return;
  return trouble(
    "PLATEAU",
    shownBy,
    `The changes have got smaller, and ${shownBy.length} recent states hardly differ.`,
  );
}

function standing(run: Run): Finding | undefined {
  const { states, steps, trend, lambda } = run;
  if (isSteady(run) && (lambda > 0 || trend < -0.01)) return;
  const recent = states.slice(-1 - trailing(steps, (step) => step < ASIDE));
  const gaps = recent.map((a) => recent.map((b) => distance(a.point, b.point)));
  for (let size = recent.length; size >= 4; size--) {
    const shownBy = recent.slice(-size);
    // It takes one more state to make up for asides.
    const interrupted = (shownBy.at(-1)?.index ?? 0) - (shownBy[0]?.index ?? 0) >= size;
    const allowed = SAME_THING[Math.min(size - (interrupted ? 5 : 4), SAME_THING.length - 1)] ?? 0;
    const limit = areChores(shownBy) ? Math.min(allowed, SAME_CHORE) : allowed;
    const offsets = gaps.slice(-size).map((row) => mean(row.slice(-size)));
    const spread = (mean(offsets) * size) / (size - 1);
    // A tight group must not carry along a state that has left it, or that came before it.
    if (spread >= limit || Math.max(...offsets) >= Math.min(limit, 2 * spread) + 0.1) continue;
    if (bringsNews(shownBy)) {
      const reason = `${size} recent states are alike, but keep bringing a new name or number.`;
      return { regime: "CONVERGING", reason, shownBy, troubled: false };
    }
    return trouble("STUCK", shownBy, `${size} recent states say much the same.`);
  }
}
