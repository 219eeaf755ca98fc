// The memory: how the work moved month by month, and what has been learnt from it. A part that is empty is left out.
import { useState } from "preact/hooks";
import { day, dotted, many } from "../../wording";
import type { MemoryPageData } from "../memory-page";
import { useTitle } from "./address";
import { BasinGraph } from "./basin-graph";
import { Card } from "./chart";
import { MonthTable } from "./months";
import { Prose, ShortList } from "./parts";

type Basin = MemoryPageData["basins"][number];

export function Memory({ data }: { data: MemoryPageData }) {
  const { basins, connections, projects, habits, traps, checks } = data;
  const [chosen, choose] = useState<Basin>();
  useTitle("Memory");
  if (basins.length + projects.length + habits.length + traps.length === 0)
    return (
      <>
        <h1>The memory is empty</h1>
        <p>
          It learns as sessions end, and <code>attractor memory ingest --all</code> reads your past ones.
        </p>
      </>
    );
  const areas = basins.filter(({ months }) => Object.keys(months).length > 0);
  function reveal(basin: Basin) {
    choose(basin);
    document.getElementById(`basin-${basin.id}`)?.scrollIntoView({ block: "center" });
  }
  return (
    <>
      <h1>What the memory holds</h1>
      {projects.length > 0 && (
        <Card title="Projects, month by month" hint="The number of sessions.">
          <MonthTable rows={projects} all={[...projects, ...areas]} />
        </Card>
      )}
      {areas.length > 0 && (
        <Card title="Areas of work, month by month" hint="The number of conversations. One may touch several areas.">
          <MonthTable rows={areas} all={[...projects, ...areas]} />
        </Card>
      )}
      <Lessons title="Habits: what you keep asking for" lessons={habits} />
      <Lessons title="Traps: mistakes that agents keep making" lessons={traps} />
      <Lessons title="Checks: how each project is tested" lessons={checks} />
      {basins.length > 0 && (
        <section class="section">
          <h2>Areas of work</h2>
          <p class="lead">Also called basins. A bar shows how much attention one has had lately.</p>
          <div class={connections.length > 0 ? "columns" : "stack"}>
            <div class="card list">
              {basins.map((basin, i) => (
                <BasinRow key={basin.id} {...{ basin, data }} rank={i + 1} isOpen={basin === chosen} choose={choose} />
              ))}
            </div>
            {connections.length > 0 && (
              <Card title="Connections" hint="Areas that come up together, by their numbers in the list.">
                <BasinGraph data={data} chosen={chosen} choose={reveal} />
              </Card>
            )}
          </div>
        </section>
      )}
    </>
  );
}

const Lessons = ({ title, lessons }: { title: string; lessons: MemoryPageData["habits"] }) =>
  lessons.length > 0 && (
    <section class="section">
      <h2>{title}</h2>
      <ShortList
        items={lessons}
        first={5}
        row={({ line, where, sessions, last }) => (
          <p class="lesson">
            <span>
              <Prose text={line} />
            </span>
            <span class="hint">
              {dotted(
                where,
                sessions !== undefined && many(sessions, "session"),
                last && `last on ${day(Date.parse(last))}`,
              )}
            </span>
          </p>
        )}
      />
    </section>
  );

interface RowProps {
  basin: Basin;
  data: MemoryPageData;
  rank: number;
  isOpen: boolean;
  choose(basin: Basin | undefined): void;
}

/** Its details open in place, so that they are on the screen. */
function BasinRow({ basin, data: { basins, connections }, rank, isOpen, choose }: RowProps) {
  const linked = basins.filter(({ id }) =>
    connections.some(({ from, to }) => (from === id && to === basin.id) || (to === id && from === basin.id)),
  );
  return (
    <div id={`basin-${basin.id}`}>
      <button type="button" class="basin" aria-expanded={isOpen} onClick={() => choose(isOpen ? undefined : basin)}>
        <span class="number hint">{rank}</span>
        <span>{basin.label}</span>
        <span class="bar">
          <i style={{ width: `${(100 * basin.weight) / (basins[0]?.weight || 1)}%` }} />
        </span>
      </button>
      {isOpen && (
        <div class="details">
          {basin.description && <p>{basin.description}</p>}
          <p class="chips">
            {basin.keywords.map((keyword) => (
              <code key={keyword}>{keyword}</code>
            ))}
          </p>
          <p class="hint">
            {dotted(
              basin.conversations > 0 && many(basin.conversations, "conversation"),
              linked.length > 0 && `connected to ${linked.map(({ label }) => label).join(", ")}`,
            )}
          </p>
        </div>
      )}
    </div>
  );
}
