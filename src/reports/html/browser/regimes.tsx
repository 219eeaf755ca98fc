// How a regime looks: a colour, and a shape and a height that say the same without it.
import type { Regime } from "../../../detection/regime";
import { BY_WEIGHT, isTroubled } from "../../regime-runs";

export const MEANINGS: Record<Regime, string> = {
  UNKNOWN: "There are too few steps to tell.",
  EXPLORING: "Steps bring something new.",
  CONVERGING: "Failures are falling, or the work is closing in.",
  CYCLING: "A round of steps repeats. That is trouble only if its results do not move.",
  STUCK: "One result survives several attempts, or steps bring nothing new.",
  OSCILLATING: "Two states alternate.",
  PLATEAU: "Attempts differ, and the result does not improve.",
  DIVERGING: "Failures grow, tests are weakened, or the work leaves the request.",
};

const ring = (corners: number, radius = 1, turn = 0) =>
  Array.from({ length: corners }, (_, i) => {
    const angle = 2 * Math.PI * (turn + i / corners);
    return [radius * Math.sin(angle), -radius * Math.cos(angle)] as const;
  });

/** Outlines that reach about 1 from the origin. One that runs backwards is a hole. */
const SHAPES: Record<Regime, (readonly [number, number])[][]> = {
  UNKNOWN: [ring(4, 0.7, 1 / 8).map(([x, y]) => [1.4 * x, y / 1.6])],
  EXPLORING: [ring(16, 0.7)],
  CONVERGING: [ring(3, 1, 1 / 4)],
  CYCLING: [ring(16, 0.9), ring(16, 0.45).reverse()],
  PLATEAU: [ring(4, 1, 1 / 8).map(([x, y]) => [x * (y < 0 ? 0.7 : 1.5), 0.85 * y])],
  OSCILLATING: [ring(4, 1.1)],
  STUCK: [ring(4, 1.1, 1 / 8)],
  DIVERGING: [ring(12, 1.2).map(([x, y], i) => (i % 2 ? [x / 2, y / 2] : [x, y]))],
};

/** The regime's shape as the chart library takes one. `area` is that of the circle that it stands for. */
export const symbolOf = (regime: Regime) => ({
  draw(context: CanvasPath, area: number) {
    const radius = Math.sqrt(area / Math.PI);
    for (const outline of SHAPES[regime]) {
      for (const [i, [x, y]] of outline.entries()) context[i ? "lineTo" : "moveTo"](radius * x, radius * y);
      context.closePath();
    }
  },
});

export const colourOf = (regime: Regime): string => `var(--${regime.toLowerCase()})`;

/** As a share of a strip's height. */
export const heightOf = (regime: Regime): number => (isTroubled(regime) ? 1 : regime === "CYCLING" ? 0.55 : 0.3);

export const Badge = ({ regime }: { regime: Regime }) => (
  <span class="badge" title={MEANINGS[regime]}>
    <svg viewBox="-1.2 -1.2 2.4 2.4" aria-hidden="true">
      <path d={SHAPES[regime].map((outline) => `M${outline.join(" ")}z`).join("")} fill={colourOf(regime)} />
    </svg>
    {regime.toLowerCase()}
  </span>
);

export const Badges = ({ regimes }: { regimes: Regime[] }) => (
  <>
    {BY_WEIGHT.filter((regime) => regimes.includes(regime)).map((regime) => (
      <Badge key={regime} regime={regime} />
    ))}
  </>
);
