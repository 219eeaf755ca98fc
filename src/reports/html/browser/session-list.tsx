// Every session, to be searched, narrowed to a project and sorted.
import { useMemo } from "preact/hooks";
import { type SessionReport, worstFirst } from "../../replay/overview";
import { day, dotted, many, shortId, whole } from "../../wording";
import type { ReportPageData } from "../report-page";
import { linkTo } from "./address";
import { Prose, ShortList, toneOf } from "./parts";

export type Filter = Record<"q" | "project" | "sort" | "lesson", string>;

export function filterIn(address: URLSearchParams): Filter {
  const field = (name: keyof Filter) => address.get(name) ?? "";
  return { q: field("q"), project: field("project"), sort: field("sort"), lesson: field("lesson") };
}

const ORDERS: [value: string, name: string, compare: typeof worstFirst][] = [
  ["", "Worst first", worstFirst],
  ["newest", "Newest first", (a, b) => b.startedAt - a.startedAt],
  ["oldest", "Oldest first", (a, b) => a.startedAt - b.startedAt],
  ["longest", "Longest first", (a, b) => b.steps - a.steps],
];

const textOf = ({ id, title, request, project, startedAt, findings }: SessionReport) =>
  [id, title, request, project, day(startedAt), ...findings.flatMap(({ name, text, said }) => [name, text, said])]
    .join(" ")
    .toLowerCase();

interface Props {
  data: ReportPageData;
  filter: Filter;
  change(changes: Partial<Filter>): void;
}

export function SessionList({ data: { sessions, traps, habits }, filter, change }: Props) {
  const texts = useMemo(() => sessions.map(textOf), [sessions]);
  const projects = [...new Set(sessions.map(({ project }) => project))].filter(Boolean).sort();
  const lesson = [...traps, ...habits].find(({ id }) => id === filter.lesson);
  const words = filter.q.toLowerCase().split(/\s+/);
  const found = sessions
    .filter((_, i) => words.every((word) => texts[i]?.includes(word)))
    .filter(
      ({ id, project }) => (!filter.project || project === filter.project) && (lesson?.sessions.includes(id) ?? true),
    )
    .sort(ORDERS.find(([value]) => value === filter.sort)?.[2] ?? worstFirst);
  return (
    <>
      <div class="row">
        <h1 aria-live="polite">
          {found.length < sessions.length && `${whole(found.length)} of `}
          {many(sessions.length, "session")}
        </h1>
        <span class="chips">
          <select
            aria-label="Project"
            value={filter.project}
            onChange={(event) => change({ project: event.currentTarget.value })}
          >
            <option value="">All projects</option>
            {projects.map((project) => (
              <option key={project}>{project}</option>
            ))}
          </select>
          <select
            aria-label="Order"
            value={filter.sort}
            onChange={(event) => change({ sort: event.currentTarget.value })}
          >
            {ORDERS.map(([value, name]) => (
              <option key={value} value={value}>
                {name}
              </option>
            ))}
          </select>
        </span>
      </div>
      {lesson && (
        <p class="row">
          <span>
            Those with: <Prose text={lesson.line} />
          </span>
          <button type="button" class="button" onClick={() => change({ lesson: "" })}>
            Show all
          </button>
        </p>
      )}
      {found.length === 0 && (
        <p class="lead">Nothing matches. Search looks at titles, opening requests, ids, dates and findings.</p>
      )}
      {found.length > 0 && <ShortList items={found} first={100} more={200} row={sessionRow} />}
    </>
  );
}

export function factsOf({ id, project, startedAt, steps, agents }: SessionReport): string {
  const subagents = agents.filter(({ agentId }) => agentId !== null).length;
  return dotted(
    project,
    day(startedAt),
    many(steps, "step"),
    subagents > 0 && many(subagents, "subagent"),
    shortId(id),
  );
}

const COUNTED: Record<string, (n: number) => string> = {
  doubt: (n) => `${n} to re-check`,
  settled: (n) => `${n} put right`,
  loop: (n) => many(n, "loop"),
  "stepped-in": (n) => `you stepped in ${n === 1 ? "once" : `${n} times`}`,
};

const sessionRow = (session: SessionReport) => (
  <a key={session.id} class="session" href={linkTo({ session: session.id })}>
    <span>
      <b class="one-line">{session.title}</b>
      <span class="hint one-line">{factsOf(session)}</span>
    </span>
    <span class="chips">
      {Object.entries(COUNTED).map(([tone, words]) => {
        const { length } = session.findings.filter((finding) => toneOf(finding) === tone);
        return length > 0 && <span class={`tag ${tone}`}>{words(length)}</span>;
      })}
    </span>
  </a>
);
