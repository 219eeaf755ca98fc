import { dot, lineY, ruleY } from "@observablehq/plot";
import { useCallback, useState } from "preact/hooks";
import { day, many } from "../../wording";
import type { MemoryPageData } from "../memory-page";
import { BasinGraph, percent } from "./basin-graph";
import { Card, Chart } from "./chart";

export function Memory({ data }: { data: MemoryPageData }) {
  const heaviestFirst = data.basins.toSorted((a, b) => b.weight - a.weight);
  const [chosen, choose] = useState(heaviestFirst[0]);
  if (!chosen) return <h1>The memory has no basins yet</h1>;
  const linked = heaviestFirst.filter(({ id }) =>
    data.connections.some(({ from, to }) => (from === id && to === chosen.id) || (to === id && from === chosen.id)),
  );
  return (
    <>
      <h1>{many(data.basins.length, "basin")}</h1>
      <p class="lead">Lasting areas of work. A basin's weight follows how much attention it gets.</p>
      <div class="columns">
        <Card title="Connections" hint="A circle's area is its basin's weight.">
          <BasinGraph data={data} chosen={chosen} choose={choose} />
        </Card>
        <Card title="By weight">
          {heaviestFirst.map((basin) => (
            <button
              key={basin.id}
              type="button"
              class="basin"
              aria-pressed={basin === chosen}
              onClick={() => choose(basin)}
            >
              <span>{basin.label}</span>
              <span class="bar">
                <i style={{ width: percent(basin.weight) }} />
              </span>
              <span class="number">{percent(basin.weight)}</span>
            </button>
          ))}
        </Card>
        <Card title="History" hint={`The weight of ${chosen.label} at each snapshot, with the others in grey.`}>
          {data.history.length > 1 ? <History data={data} id={chosen.id} /> : <p>There is no history to draw yet.</p>}
        </Card>
        <section class="card details" aria-live="polite">
          <h2>{chosen.label}</h2>
          <p>{chosen.description}</p>
          <p class="chips">
            {chosen.keywords.map((keyword) => (
              <code key={keyword}>{keyword}</code>
            ))}
          </p>
          <p class="chips">
            <span class="hint">{linked.length > 0 ? "Connected to" : "Not connected to another basin."}</span>
            {linked.map((basin) => (
              <button key={basin.id} type="button" onClick={() => choose(basin)}>
                {basin.label}
              </button>
            ))}
          </p>
        </section>
      </div>
    </>
  );
}

/** Snapshots come in bursts, so they are spaced evenly and not by the clock. */
function History({ data: { history }, id }: { data: MemoryPageData; id: string }) {
  const draw = useCallback(
    (width: number) => {
      const rows = history.flatMap(({ basins }, snapshot) => basins.map((basin) => ({ ...basin, snapshot })));
      const own = rows.filter((row) => row.id === id);
      const at = { x: "snapshot", y: "weight" };
      const every = Math.ceil(history.length / Math.max(1, Math.floor(width / 110)));
      return {
        height: 240,
        marginRight: 32,
        x: {
          label: null,
          ticks: [...history.keys()].filter((i) => i % every === 0),
          tickFormat: (i: number) => day(new Date(history[i]?.timestamp ?? 0).getTime()),
        },
        y: { label: null, grid: true, nice: true, ticks: 4, tickSize: 0, tickFormat: percent },
        marks: [
          ruleY([0], { strokeOpacity: 0.3 }),
          lineY(rows, { ...at, z: "id", strokeOpacity: 0.2, strokeWidth: 1.25 }),
          lineY(own, { ...at, stroke: "var(--accent)", strokeWidth: 2.5 }),
          dot(own, { ...at, fill: "var(--accent)", r: 3.5 }),
        ],
      };
    },
    [history, id],
  );
  return <Chart label="Weights over time" draw={draw} />;
}
