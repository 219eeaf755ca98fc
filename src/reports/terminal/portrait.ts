// The phase portrait in characters.

import { count, oneLine } from "../../text/text";
import type { Portrait } from "../portrait";
import { worstOf } from "../regime-runs";
import { colors } from "./colors";
import { letterOf, regimeKey, strip } from "./strip";
import { inRegimeColour, paragraph, terminalWidth } from "./terminal";

type Place = { x: number; y: number };
type Mark = Place & { sign: string; meaning: string };

const ROWS = 17;
const MAX_COLUMNS = 70;
/** Of the latest steps only: all of a long run's lines would fill the frame. */
const TRAIL_STEPS = 6;

export function portraitView(portrait: Portrait): string {
  const { sessionId, agentId, regime, reason, points, regimes, explained } = portrait;
  const columns = Math.max(18, Math.min(MAX_COLUMNS, terminalWidth() - 2));
  const marks = marksOf(portrait);
  const share = Math.round(100 * (explained[0] + explained[1]));
  const range = `Steps ${points[0]?.step} to ${points.at(-1)?.step}`;
  const drawing =
    points.length < 2
      ? [paragraph(regimes.length < 2 ? "There are too few steps to draw." : "The portrait needs the embedding model.")]
      : [
          ...framed(plot(points, marks, columns), columns),
          paragraph(`${range}. Steps that are alike lie close together; this plane shows ${share}% of their spread.`),
          ...marks.map(({ sign, meaning }) => paragraph(`${colors.bold(sign)} ${meaning}`)),
          `${colors.dim("·")} the latest moves`,
        ];
  return [
    colors.dim(paragraph(`Session ${oneLine(sessionId, 200)}${agentId ? `, subagent ${oneLine(agentId, 80)}` : ""}`)),
    paragraph(`${colors.bold(inRegimeColour(regime))} after ${count(portrait.steps, "step")}. ${reason}`),
    ...drawing,
    ...(regimes.length > 0 ? [paragraph(regimeKey(regimes)), `In order: ${strip(regimes, columns - 8)}`] : []),
  ].join("\n");
}

/** The most important first, as each takes the nearest free cell. */
function marksOf({ points, goal, steers, checkpoints }: Portrait): Mark[] {
  const at = (step: number, sign: string, meaning: string) => {
    const point = points.findLast((each) => each.step <= step);
    return point ? [{ ...point, sign, meaning }] : [];
  };
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return [];
  const { text = "", x = null, y = null } = goal ?? {};
  return [
    ...at(last.step, "@", `now, step ${last.step}: ${oneLine(last.label, 60)}`),
    ...at(first.step, ">", `start, step ${first.step}: ${oneLine(first.label, 60)}`),
    ...(x === null || y === null ? [] : [{ x, y, sign: "*", meaning: `goal: ${oneLine(text, 64)}` }]),
    ...steers.flatMap(({ step, regime, level }) => at(step, "!", `steer at step ${step}: ${regime}, notice ${level}`)),
    ...checkpoints.slice(-1).flatMap(({ id, step }) => at(step, "#", `checkpoint ${oneLine(id, 40)} at step ${step}`)),
  ];
}

function plot(points: Portrait["points"], marks: Mark[], columns: number): string[] {
  const scale = (axis: "x" | "y", cells: number) => {
    const values = [...points, ...marks].map((place) => place[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return (value: number) => Math.round((high - low > 1e-6 ? (value - low) / (high - low) : 0.5) * (cells - 1));
  };
  const [column, row] = [scale("x", columns), scale("y", ROWS)];
  const cellOf = ({ x, y }: Place) => (ROWS - 1 - row(y)) * columns + column(x);
  const cells = Array<string>(ROWS * columns).fill(" ");

  const trail = points.slice(-TRAIL_STEPS - 1);
  for (const [i, to] of trail.entries()) {
    const from = trail[i - 1] ?? to;
    const dots = Math.max(Math.abs(column(to.x) - column(from.x)) / 2, Math.abs(row(to.y) - row(from.y)));
    for (let t = 0; t < 1; t += 1 / dots)
      cells[cellOf({ x: from.x + t * (to.x - from.x), y: from.y + t * (to.y - from.y) })] = colors.dim("·");
  }
  for (const point of points) {
    const together = points.filter((other) => cellOf(other) === cellOf(point));
    cells[cellOf(point)] = letterOf(worstOf(together.map(({ regime }) => regime)));
  }
  const free = new Set(cells.keys());
  for (const mark of marks) {
    const wanted = cellOf(mark);
    // A cell is twice as high as it is wide.
    const away = (cell: number) =>
      Math.hypot(
        (cell % columns) - (wanted % columns),
        2 * (Math.floor(cell / columns) - Math.floor(wanted / columns)),
      );
    const nearest = [...free].reduce((best, cell) => (away(cell) < away(best) ? cell : best));
    free.delete(nearest);
    cells[nearest] = colors.bold(mark.sign);
  }
  return Array.from({ length: ROWS }, (_, i) => cells.slice(i * columns, (i + 1) * columns).join(""));
}

const framed = (rows: string[], columns: number): string[] => [
  colors.dim(`┌${"─".repeat(columns)}┐`),
  ...rows.map((row) => colors.dim("│") + row + colors.dim("│")),
  colors.dim(`└${"─".repeat(columns)}┘`),
];
