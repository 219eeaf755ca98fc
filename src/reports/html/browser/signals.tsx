import { dot, lineY, type Markish, rect, ruleX, ruleY } from "@observablehq/plot";
import { useCallback } from "preact/hooks";
import { fixed } from "../../figures";
import type { Finding } from "../../replay/findings";
import { Card, Chart, nearest } from "./chart";
import { colourOf } from "./regimes";
import type { Selection, StepData } from "./selection";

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
  {
    name: "Return distance",
    meaning: "near 0, steps go over old ground",
    value: ({ returnDistance }) => returnDistance,
    marks: curve,
  },
  { name: "λ", meaning: "below 0 the agent's moves are getting smaller", value: ({ lambda }) => lambda, marks: curve },
  {
    name: "Velocity",
    meaning: "how far a step is from the one before",
    value: ({ velocity }) => velocity,
    marks: curve,
  },
];

const FAILURES: Series = {
  name: "Failures",
  meaning: "○ is a check that passed",
  value: ({ failures, result }) => failures ?? (result === "passed" ? 0 : undefined),
  marks(steps, y) {
    const failed = steps.filter(({ result }) => result === "failed");
    const r = steps.length > 400 ? 1.5 : 3;
    return [
      ruleY([1], { strokeOpacity: 0 }),
      ruleX(failed, { x: "n", y, stroke: "var(--stuck)" }),
      dot(failed, { x: "n", y, r, fill: "var(--stuck)" }),
      dot(
        steps.filter(({ result }) => result === "passed"),
        { x: "n", y, r, stroke: "var(--converging)", fill: "var(--card)" },
      ),
    ];
  },
};

export const Signals = (selection: Selection) => (
  <Card title="Over time" hint="Stretches of trouble are shaded.">
    {[...(selection.agent.geometry ? GEOMETRY : []), FAILURES].map((series) => (
      <Signal key={series.name} series={series} {...selection} />
    ))}
  </Card>
);

function Signal({ series, agent, step, choose }: Selection & { series: Series }) {
  const isLast = series === FAILURES;
  const steps = agent.geometry ? agent.drawn : agent.steps;
  const draw = useCallback(() => {
    const episodes = agent.findings.filter(({ regime }) => regime);
    const [first = 0, last = 0] = [steps[0]?.n, steps.at(-1)?.n];
    // One run with hundreds of failures must not flatten the rest.
    const isSpiky = steps.some(({ failures = 0 }) => failures > 20);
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
          x1: ({ from }: Finding) => from - 0.5,
          x2: ({ to }: Finding) => to + 0.5,
          fill: ({ regime = "UNKNOWN" }: Finding) => colourOf(regime),
          fillOpacity: 0.12,
          clip: true,
        }),
        ruleY([0], { strokeOpacity: 0.3 }),
        ...series.marks(steps, series.value),
      ],
    };
  }, [agent, steps, series, isLast]);
  const value = series.value(step);
  return (
    <>
      <div class="row signal">
        <span>
          <b>{series.name}</b> <span class="hint">{series.meaning}</span>
        </span>
        <span class="number">{isLast || value === undefined ? value : fixed(value, 2)}</span>
      </div>
      <Chart
        label={`${series.name} over time`}
        draw={draw}
        overlay={({ x }) => steps.includes(step) && <path class="cursor thin" d={`M${x(step.n)} 6V86`} />}
        onPick={({ x }) => choose(nearest(steps, ({ n }) => x(n)).n)}
      />
    </>
  );
}
