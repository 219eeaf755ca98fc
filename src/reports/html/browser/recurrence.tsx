// How alike each pair of steps is. A long run shows the stretch around the chosen step.
import { raster } from "@observablehq/plot";
import { useCallback } from "preact/hooks";
import { decodeVector } from "../../../embedding/vector";
import { similarityMatrix } from "../../../geometry/recurrence";
import { Card, Chart, nearest } from "./chart";
import type { Selection } from "./selection";

const SPAN = 120;
/** The stretch moves by this much at a time, so that it holds still while one steps through it. */
const STRIDE = 40;
const SIDE = 340;

export function Recurrence({ agent, step, choose }: Selection) {
  const index = agent.drawn.indexOf(step);
  const start = Math.max(0, Math.min(agent.drawn.length - SPAN, (Math.floor(index / STRIDE) - 1) * STRIDE));
  const length = Math.min(SPAN, agent.drawn.length);
  const draw = useCallback(
    (width: number) => {
      const steps = agent.drawn.slice(start, start + length);
      const cosines = similarityMatrix(steps.map(({ vector = "" }) => decodeVector(vector))).flat();
      const side = Math.min(width, SIDE + 40);
      const axis = {
        domain: [0, length],
        ticks: [0.5, length - 0.5],
        tickFormat: (at: number) => String(steps[Math.floor(at)]?.n),
        tickSize: 0,
      };
      return {
        width: side,
        height: side - 12,
        margin: 2,
        marginLeft: 34,
        marginBottom: 22,
        x: axis,
        y: axis,
        // Unrelated steps of one project still share a little, which would grey the whole plot.
        opacity: { type: "pow" as const, exponent: 2, domain: [0.2, 1], range: [0.04, 1], clamp: true },
        marks: [
          raster(cosines, {
            ...{ width: length, height: length, imageRendering: "pixelated" },
            fill: "#5b7cf0",
            fillOpacity: (cosine: number) => cosine,
          }),
        ],
      };
    },
    [agent, start, length],
  );
  const middle = index - start + 0.5;
  return (
    <Card
      title="Recurrence"
      hint="Strong where two steps are alike. A block is a standstill; diagonal lines are a loop."
    >
      <Chart
        label="Recurrence plot"
        draw={draw}
        overlay={({ x, y }) =>
          index >= 0 && (
            <path class="cursor thin" d={`M${x(middle)} ${y(0)}V${y(length)}M${x(0)} ${y(middle)}H${x(length)}`} />
          )
        }
        onPick={({ x }) => {
          const shown = [...agent.drawn.slice(start, start + length).entries()];
          choose(nearest(shown, ([i]) => x(i + 0.5))[1].n);
        }}
      />
    </Card>
  );
}
