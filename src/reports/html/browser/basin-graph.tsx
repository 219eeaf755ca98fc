import { dot, link, text } from "@observablehq/plot";
import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import { useCallback, useMemo } from "preact/hooks";
import type { MemoryPageData } from "../memory-page";
import { Chart, nearest } from "./chart";

type Basin = MemoryPageData["basins"][number];
type Node = { basin: Basin; x: number; y: number };
/** A link, once the simulation has put nodes in place of its ids. */
type Ends = { source: Node; target: Node };

/** The simulation is seeded and run to rest, so the same memory always looks the same. */
function layOut({ basins, connections }: MemoryPageData) {
  // It gives a start of its own to a node whose position is not a number.
  const nodes: Node[] = basins
    .filter(({ id }) => connections.some(({ from, to }) => id === from || id === to))
    .map((basin) => ({ basin, x: Number.NaN, y: Number.NaN }));
  const links = connections.map(({ from, to }) => ({ source: from, target: to }));
  const springs = forceLink<Node, (typeof links)[number]>(links).id(({ basin }) => basin.id);
  forceSimulation(nodes)
    .force("link", springs.distance(70))
    .force("apart", forceManyBody().strength(-260))

    .force("x", forceX().strength(0.08))
    .force("y", forceY().strength(0.12))
    .stop()
    .tick(300)
    // Only now, as circles that cannot pass each other cannot untangle their links.
    .force("room", forceCollide(52))
    .alpha(0.3)
    .tick(200);
  return { nodes, links };
}

/** Never so small that two or three basins are stretched to the corners. */
const extent = (values: number[]) => [Math.min(-110, ...values), Math.max(110, ...values)];

export function BasinGraph({
  data,
  chosen,
  choose,
}: {
  data: MemoryPageData;
  chosen: Basin | undefined;
  choose(basin: Basin): void;
}) {
  const { nodes, links } = useMemo(() => layOut(data), [data]);
  const draw = useCallback(
    (width: number) => {
      const height = Math.max(300, Math.round((nodes.length * 6000) / width));
      const radius = ({ basin }: Node) => 10 + 10 * Math.sqrt(basin.weight);
      const isChosen = ({ basin }: Node) => basin === chosen;
      const at = { x: "x", y: "y" };
      const ends = {
        x1: (d: Ends) => d.source.x,
        y1: (d: Ends) => d.source.y,
        x2: (d: Ends) => d.target.x,
        y2: (d: Ends) => d.target.y,
      };
      return {
        height,
        margin: 28,
        axis: null,
        x: { domain: extent(nodes.map(({ x }) => x)) },
        y: { domain: extent(nodes.map(({ y }) => y)) },
        r: { type: "identity" as const },
        marks: [
          link(links, { ...ends, stroke: "var(--unknown)", strokeWidth: 1.25 }),
          dot(nodes, { ...at, r: radius, fill: "var(--tint)", stroke: "var(--accent)" }),
          dot(nodes.filter(isChosen), { ...at, r: (node: Node) => radius(node) + 4, strokeWidth: 2 }),
          text(nodes, { ...at, text: ({ basin }: Node) => basin.id, fontWeight: 600 }),
        ],
      };
    },
    [nodes, links, chosen],
  );
  return (
    <Chart
      label="The basins and their connections"
      draw={draw}
      onPick={({ x, y }) => choose(nearest(nodes, (node) => Math.hypot(x(node.x), y(node.y))).basin)}
    />
  );
}
