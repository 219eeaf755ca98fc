import { dot, lineY, type Markish, rect, ruleX, ruleY } from "@observablehq/plot";
import { useCallback } from "preact/hooks";
import { fixed } from "../../figures";
import type { EpisodeReport } from "../../replay/agents";
import type { StepData } from "../report-page";
import { Card, Chart, nearest } from "./chart";
import { colourOf } from "./regimes";
import type { Selection } from "./selection";

interface Series {
  name: string;
  meaning: string;
  value(step: StepData): number | undefined;
  marks(steps: StepData[], y: Series["value"]): Markish[];
}

const curve: Series["marks"] = (steps, y) => [
  lineY(steps, { x: "n", y, stroke: "var(--accent)", strokeWidth: steps.length > 400 ? 0.75 : 1.75 }),
];

const GEOMETRY: Series[] = [
  { name: "λ", meaning: "below 0 the moves are shrinking", value: ({ lambda }) => lambda, marks: curve },
  { name: "Velocity", meaning: "0 is a standstill", value: ({ velocity }) => velocity, marks: curve },
];

const FAILURES: Series = {
  name: "Failures",
  meaning: "○ is a check that passed",
  value: ({ failure, passed }) => failure?.size ?? (passed ? 0 : undefined),
  marks(steps, y) {
    const failed = steps.filter(({ failure }) => failure);
    const r = steps.length > 400 ? 1.5 : 3;
    return [
      ruleY([1], { strokeOpacity: 0 }),
      ruleX(failed, { x: "n", y, stroke: "var(--stuck)" }),
      dot(failed, { x: "n", y, r, fill: "var(--stuck)" }),
      dot(
        steps.filter(({ passed }) => passed),
        { x: "n", y, r, stroke: "var(--converging)", fill: "var(--card)" },
      ),
    ];
  },
};

export const Signals = (selection: Selection) => (
  <Card title="Over time" hint="Episodes are shaded.">
    {[...(selection.agent.explained === null ? [] : GEOMETRY), FAILURES].map((series) => (
      <Signal key={series.name} series={series} {...selection} />
    ))}
  </Card>
);

function Signal({ series, agent, step, choose }: Selection & { series: Series }) {
  const isLast = series === FAILURES;
  const draw = useCallback(() => {
    const { steps, episodes } = agent;
    const [first = 0, last = 0] = [steps[0]?.n, steps.at(-1)?.n];
    // One run with hundreds of failures must not flatten the rest.
    const isSpiky = steps.some(({ failure }) => (failure?.size ?? 0) > 20);
    const wholeOnly = (value: number) => (Number.isInteger(value) ? String(value) : "");
    return {
      height: isLast ? 118 : 92,
      marginTop: 8,
      marginBottom: isLast ? 34 : 8,
      marginLeft: 36,
      marginRight: 8,
      x: {
        domain: [first - 0.5, last + 0.5],
        ...(isLast ? { label: "step", labelArrow: false, tickFormat: wholeOnly, tickSize: 0 } : { axis: null }),
      },
      y: {
        ticks: 3,
        grid: !isLast,
        tickSize: 0,
        label: null,
        ...(isLast && { type: isSpiky ? ("sqrt" as const) : undefined, tickFormat: wholeOnly }),
      },
      color: { type: "identity" as const },
      marks: [
        rect(episodes, {
          x1: ({ from }: EpisodeReport) => from - 0.5,
          x2: ({ to }: EpisodeReport) => to + 0.5,
          fill: ({ regime }: EpisodeReport) => colourOf(regime),
          fillOpacity: 0.12,
          clip: true,
        }),
        ruleY([0], { strokeOpacity: 0.3 }),
        ...series.marks(steps, series.value),
      ],
    };
  }, [agent, series, isLast]);
  const value = series.value(step);
  return (
    <>
      <div class="row">
        <span>
          <b>{series.name}</b> <span class="hint">{series.meaning}</span>
        </span>
        <span class="number">{isLast || value === undefined ? value : fixed(value, 2)}</span>
      </div>
      <Chart
        label={`${series.name} over time`}
        draw={draw}
        overlay={({ x }) => <path class="cursor thin" d={`M${x(step.n)} 6V86`} />}
        onPick={({ x }) => choose(nearest(agent.steps, ({ n }) => x(n)).n)}
      />
    </>
  );
}
