// Every session, to be searched, narrowed to a project and sorted.
import { type SessionReport, worstFirst } from "../../replay/overview";
import { day, dotted, howOften, many, shortId, whole } from "../../wording";
import type { ReportPageData } from "../report-page";
import { linkTo, stepLink } from "./address";
import { Prose, ShortList, toneOf } from "./parts";
import { type StepMatch, useSearch } from "./search";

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

interface Props {
  data: ReportPageData;
  filter: Filter;
  change(changes: Partial<Filter>): void;
}

export function SessionList({ data: { sessions, traps, habits }, filter, change }: Props) {
  const { matches, isPartial } = useSearch(sessions, filter.q);
  const projects = [...new Set(sessions.map(({ project }) => project))].filter(Boolean).sort();
  const lesson = [...traps, ...habits].find(({ id }) => id === filter.lesson);
  const found = sessions
    .filter((session) => matches.has(session))
    .filter(
      ({ id, project }) => (!filter.project || project === filter.project) && (lesson?.sessions.includes(id) ?? true),
    )
    .sort(ORDERS.find(([value]) => value === filter.sort)?.[2] ?? worstFirst)
    // A match in the title or a finding says more than one in some step.
    .sort((a, b) => Number(Boolean(matches.get(a))) - Number(Boolean(matches.get(b))));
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
      {isPartial && <p class="lead">Searching the steps…</p>}
      {found.length === 0 && !isPartial && (
        <p class="lead">
          Nothing matches. Search looks at titles, ids, dates, findings, your requests, commands, paths and errors.
        </p>
      )}
      {found.length > 0 && (
        <ShortList items={found} first={100} more={200} row={(session) => sessionRow(session, matches.get(session))} />
      )}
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
  settled: (n) => `${n} fixed later`,
  loop: (n) => many(n, "loop"),
  "stepped-in": (n) => `you stepped in ${howOften(n)}`,
};

const sessionRow = (session: SessionReport, match: StepMatch | undefined) => (
  <a key={session.id} class="session" href={match ? stepLink(session, match) : linkTo({ session: session.id })}>
    <span>
      <b class="one-line">{session.title}</b>
      <span class="hint one-line">{factsOf(session)}</span>
      {match && (
        <span class="hint one-line">
          Step {match.step}: <code>{match.text}</code>
        </span>
      )}
    </span>
    <span class="chips">
      {Object.entries(COUNTED).map(([tone, words]) => {
        const { length } = session.findings.filter((finding) => toneOf(finding) === tone);
        return length > 0 && <span class={`tag ${tone}`}>{words(length)}</span>;
      })}
    </span>
  </a>
);
