// A lane for each agent. Steps stand in the order that they were taken, so a subagent sits where it ran.
import { axisY, rect, ruleY, text } from "@observablehq/plot";
import { useCallback, useMemo } from "preact/hooks";
import { clip } from "../../../text/text";
import { isTroubled } from "../../regime-runs";
import { Chart, nearest } from "./chart";
import { Badges, colourOf, heightOf } from "./regimes";
import { type AgentData, regimeOf, type Selection, steersOf } from "./selection";

const LANE_HEIGHT = 34;
const NAME_PIXELS = 100;

export function Lanes({ agents, selection }: { agents: AgentData[]; selection: Selection }) {
  const cells = useMemo(
    () =>
      agents
        .flatMap((agent, lane) => agent.steps.map((step) => ({ agent, lane, step })))
        .sort((a, b) => a.step.at - b.step.at)
        .map((cell, x) => ({ ...cell, x })),
    [agents],
  );
  type Cell = (typeof cells)[number];

  const draw = useCallback(
    (width: number) => {
      const steered = cells.filter(({ agent, step }) => steersOf(agent).some((steer) => steer.step === step.n));
      const noted = cells.filter(({ agent, step }) =>
        agent.findings.some((each) => each.step === step.n && !each.steers),
      );
      const named = agents.length > 1;
      const room = width < 600 ? 10 : 24;
      const name = ({ agentId, title }: AgentData) => (agentId === null ? "Main agent" : clip(title ?? agentId, room));
      const roomy = width / cells.length > 8;
      // Trouble is named where the name fits, for those who cannot tell its colours apart.
      const needed = Math.ceil((NAME_PIXELS * cells.length) / width);
      const labelled = cells.filter(({ x, agent, step }) => {
        const isAlike = (cell?: Cell) => cell?.agent === agent && cell.step.regime === step.regime;
        if (!isTroubled(regimeOf(step)) || isAlike(cells[x + 1])) return false;
        return x + 1 >= needed && cells.slice(x + 1 - needed, x).every(isAlike);
      });
      return {
        height: agents.length * LANE_HEIGHT + 6,
        margin: 0,
        marginTop: 6,
        marginLeft: named ? room * 6.5 + 8 : 0,
        x: { axis: null, domain: [0, cells.length] },
        y: { axis: null, domain: [agents.length, 0] },
        color: { type: "identity" as const },
        marks: [
          named
            ? axisY(
                agents.map((_, lane) => lane + 0.7),
                { tickSize: 0, tickFormat: (_: number, lane: number) => name(agents[lane] as AgentData) },
              )
            : null,
          ruleY(agents, { y: (_, lane) => lane + 0.9, strokeOpacity: 0.12 }),
          rect(cells, {
            x1: "x",
            x2: ({ x }: Cell) => x + 1,
            y1: ({ lane }: Cell) => lane + 0.9,
            y2: ({ lane, step }: Cell) => lane + 0.9 - 0.62 * heightOf(regimeOf(step)),
            fill: ({ step }: Cell) => colourOf(regimeOf(step)),
            insetRight: roomy ? 1 : -0.5,
            r: roomy ? 1.5 : 0,
          }),
          text(labelled, {
            x: ({ x }: Cell) => x + 1,
            ...{ dx: -7, textAnchor: "end", fontSize: 10, fontWeight: 700, strokeWidth: 4 },
            y: ({ lane }: Cell) => lane + 0.6,
            text: ({ step }: Cell) => step.regime,
            fill: "var(--card)",
            stroke: ({ step }: Cell) => colourOf(regimeOf(step)),
          }),
          text(noted, {
            x: ({ x }: Cell) => x + 0.5,
            y: ({ lane }: Cell) => lane + 0.08,
            text: () => "●",
            fontSize: 9,
          }),
          text(steered, { x: ({ x }: Cell) => x + 0.5, y: ({ lane }: Cell) => lane + 0.08, text: () => "▼" }),
        ],
      };
    },
    [agents, cells],
  );

  const chosen = cells.find(({ step }) => step === selection.step);
  return (
    <section class="card">
      <Chart
        label="Regimes over time, in a lane for each agent"
        draw={draw}
        onPick={({ x, y }) => {
          const lane = nearest([...agents.keys()], (i) => y(i + 0.5));
          const inLane = cells.filter((cell) => cell.lane === lane);
          const { step, agent } = nearest(inLane, (cell) => x(cell.x + 0.5));
          selection.choose(step.n, agent);
        }}
        overlay={({ x, y }) => {
          if (!chosen) return undefined;
          const [top, bottom] = [y(chosen.lane + 0.26), y(chosen.lane + 0.92)];
          return <path class="cursor" d={`M${x(chosen.x)} ${top}H${x(chosen.x + 1)}V${bottom}H${x(chosen.x)}z`} />;
        }}
      />
      <div class="row">
        <span class="legend">
          <Badges regimes={cells.flatMap(({ step }) => step.regime ?? [])} />
          <span>▼ steer (a warning to the agent)</span>
          <span>● other finding</span>
        </span>
        <span class="hint keys">
          <kbd>←</kbd> <kbd>→</kbd> step <kbd>n</kbd> <kbd>p</kbd> finding
          {agents.length > 1 && (
            <>
              <kbd>a</kbd> agent
            </>
          )}
        </span>
      </div>
    </section>
  );
}
