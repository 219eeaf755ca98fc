import { dot, gridX, gridY, line, text } from "@observablehq/plot";
import { useCallback } from "preact/hooks";
import { isTroubled } from "../../regime-runs";
import { Card, Chart, nearest, type Scales } from "./chart";
import { colourOf, symbolOf } from "./regimes";
import { goalAt, regimeOf, type Selection, type StepData, steersOf } from "./selection";

type Placed = { point?: number[] };

const TRAIL_STEPS = 8;
const NEAREST_CHECKPOINTS = 4;
const across = ({ point }: Placed) => point?.[0] ?? 0;
const up = ({ point }: Placed) => point?.[1] ?? 0;
const at = { x: across, y: up };

function extent(values: number[]): number[] {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return [low - 0.04, high + 0.04];
}

export function Portrait(selection: Selection) {
  const { agent, step, finding, choose } = selection;
  const draw = useCallback(
    (width: number) => {
      const { drawn: steps, geometry: { goals = [] } = {} } = agent;
      const steered = steps.filter(({ n }) => steersOf(agent).some((steer) => steer.step === n));
      const places = [...steps, ...goals];
      const size = steps.length > 400 ? 0.6 : steps.length > 40 ? 1 : 1.3;
      const halo = { fill: "currentColor", stroke: "var(--card)", strokeWidth: 4 };
      return {
        height: Math.min(430, Math.round(width * 0.85)),
        margin: 24,
        x: { axis: null, domain: extent(places.map(across)) },
        y: { axis: null, domain: extent(places.map(up)) },
        color: { type: "identity" as const },
        r: { type: "identity" as const },
        marks: [
          gridX({ strokeOpacity: 0.05 }),
          gridY({ strokeOpacity: 0.05 }),
          line(steps, { ...at, strokeWidth: 1, strokeOpacity: Math.min(0.2, 1 / Math.sqrt(steps.length + 40)) }),
          dot(steps, {
            ...at,
            r: (each: StepData) => size * (isTroubled(regimeOf(each)) ? 6.5 : 5.5),
            symbol: (each: StepData) => symbolOf(regimeOf(each)),
            fill: (each: StepData) => colourOf(regimeOf(each)),
            stroke: "var(--card)",
            strokeWidth: 0.75,
            sort: (each: StepData) => Number(isTroubled(regimeOf(each))),
          }),
          text(steps.slice(0, 1), {
            ...at,
            ...halo,
            dy: 18,
            text: ({ n }: StepData) => (n === 1 ? "start" : `step ${n}`),
          }),

          text(steered, { ...at, ...halo, dy: -19, text: () => "▼" }),
        ],
      };
    },
    [agent],
  );

  function overlay({ x, y }: Scales) {
    const index = agent.drawn.indexOf(step);
    const trail = agent.drawn.slice(Math.max(0, index - TRAIL_STEPS), index + 1);
    const goal = goalAt(selection);
    const pixel = (place: Placed) => `${x(across(place))} ${y(up(place))}`;
    const evidence = finding?.evidence ?? [];
    const flags = agent.drawn
      .filter(({ checkpoint }) => checkpoint)
      .sort((a, b) => Math.abs(a.n - step.n) - Math.abs(b.n - step.n));
    return (
      <>
        {trail.slice(1).map((to, i) => (
          <path
            key={i}
            class="trail"
            d={`M${pixel(trail[i] ?? to)}L${pixel(to)}`}
            opacity={(0.8 * (i + 2)) / trail.length}
          />
        ))}
        {agent.drawn
          .filter(({ n }) => evidence.includes(n))
          .map((each) => (
            <circle key={each.n} class="evidence" r="10" transform={`translate(${pixel(each)})`} />
          ))}
        {flags.slice(0, NEAREST_CHECKPOINTS).map((each) => (
          <text key={each.n} class="mark" dx="6" dy="-7" transform={`translate(${pixel(each)})`}>
            ⚑
          </text>
        ))}
        {goal?.point && (
          <g class="mark" transform={`translate(${pixel(goal)})`}>
            <text font-size="20" dy="6">
              ★
            </text>
            <text font-size="11" dy="21">
              goal
            </text>
          </g>
        )}
        {(agent.geometry?.forks ?? []).flatMap((branches) =>
          branches.flatMap(({ steps }, side) =>
            agent.drawn
              .filter(({ n }) => steps.includes(n))
              .map((each) => (
                <text key={each.n} class="mark" font-size="11" dx="-12" dy="4" transform={`translate(${pixel(each)})`}>
                  {"AB"[side]}
                </text>
              )),
          ),
        )}
        {step.point && <circle class="cursor" r="12" transform={`translate(${pixel(step)})`} />}
      </>
    );
  }

  const share = Math.round(100 * (agent.geometry?.explained ?? 0));
  return (
    <Card
      title="Phase portrait"
      hint={`Steps ${agent.drawn[0]?.n} to ${agent.drawn.at(-1)?.n}. Those that are alike lie close together, so a loop is a knot. This plane shows ${share}% of their spread.`}
    >
      <Chart
        label="Phase portrait"
        draw={draw}
        overlay={overlay}
        onPick={({ x, y }) => choose(nearest(agent.drawn, (each) => Math.hypot(x(across(each)), y(up(each)))).n)}
      />
      <span class="legend hint">
        <span>◯ chosen step, and the way there</span>
        <span>◌ evidence</span>
        <span>▼ steer</span>
        <span>⚑ checkpoint</span>
      </span>
      {agent.geometry?.forks.map(([one, other], i) => (
        <p key={i} class="fork">
          <b>A fork</b> from step {one?.steps[0]}: the agent went by turns between A, <code>{one?.label}</code>, and B,{" "}
          <code>{other?.label}</code>.
        </p>
      ))}
    </Card>
  );
}
