// A Plot that fits its container. It is drawn once, and what follows the selection is laid over it.
import { type PlotOptions, plot } from "@observablehq/plot";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

/** From data to pixels. */
export interface Scales {
  x(value: number): number;
  y(value: number): number;
}

interface Props {
  label: string;
  /** Must keep its identity for as long as the drawing should stay. */
  draw: (width: number) => PlotOptions;
  overlay?: (scales: Scales, height: number) => ComponentChildren;
  /** Given how far, in pixels, a data point is from the pointer along each axis. */
  onPick?: (offset: Scales) => void;
}

export function Chart({ label, draw, overlay, onPick }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const measure = () => setWidth(holder.current?.clientWidth ?? 0);
    measure();
    addEventListener("resize", measure);
    return () => removeEventListener("resize", measure);
  }, []);

  const drawn = useMemo(() => {
    if (width === 0) return undefined;
    const node = plot({ width, style: { fontSize: "11px", overflow: "visible" }, ...draw(width) });
    const [x, y] = [node.scale("x"), node.scale("y")];
    const scales: Scales = { x: (value) => x?.apply(value) ?? 0, y: (value) => y?.apply(value) ?? 0 };
    return { node, scales, height: Number(node.getAttribute("height")) };
  }, [draw, width]);
  useLayoutEffect(() => holder.current?.replaceChildren(...(drawn ? [drawn.node] : [])), [drawn]);

  function pick({ buttons, clientX, clientY }: PointerEvent) {
    const box = holder.current?.getBoundingClientRect();
    if (buttons !== 1 || !box || !drawn) return;
    const { x, y } = drawn.scales;
    onPick?.({ x: (value) => x(value) + box.left - clientX, y: (value) => y(value) + box.top - clientY });
  }

  return (
    <div
      class={onPick ? "chart pickable" : "chart"}
      role="img"
      aria-label={label}
      onPointerDown={pick}
      onPointerMove={pick}
    >
      <div ref={holder} />
      {drawn && overlay && (
        <svg class="overlay" aria-hidden="true">
          {overlay(drawn.scales, drawn.height)}
        </svg>
      )}
    </div>
  );
}

/** The item that `distance` puts nearest to 0; of equals, the last. */
export const nearest = <T,>(items: T[], distance: (item: T) => number): T =>
  items.reduce((best, item) => (Math.abs(distance(item)) <= Math.abs(distance(best)) ? item : best));

export function Card({ title, hint, children }: { title: string; hint?: string; children: ComponentChildren }) {
  return (
    <section class="card">
      <h2>{title}</h2>
      {hint && <p class="hint">{hint}</p>}
      {children}
    </section>
  );
}
