// The memory as a page. It copies only the fields that it shows, redacted.
import { groupBy } from "../../memory/lessons/digest";
import type { Lessons } from "../../memory/lessons/summary";
import { checkLines, trapLine } from "../../memory/lessons/wording";
import type { Basin, Connection, Months } from "../../memory/rules/state";
import { safeLine } from "../../redaction/safe-line";
import { folderName } from "../wording";
import { pageDocument } from "./document";

export interface MonthRow {
  label: string;
  months: Months;
}

interface ShownLesson {
  line: string;
  where?: string;
  sessions?: number;
  /** ISO 8601. */
  last?: string;
}

export interface MemoryPageData {
  /** The heaviest first. */
  basins: (MonthRow & Pick<Basin, "id" | "description" | "weight" | "keywords"> & { conversations: number })[];
  /** Between basins' ids. */
  connections: Pick<Connection, "from" | "to">[];
  projects: MonthRow[];
  habits: ShownLesson[];
  traps: ShownLesson[];
  checks: ShownLesson[];
}

/** A session that records no time is filed under 1970. */
const dated = (months: Months = {}): Months =>
  Object.fromEntries(Object.entries(months).filter(([month]) => /^2\d{3}-\d\d$/.test(month)));

const projectName = (project: string) => safeLine(folderName(project), 100, true);

export function memoryPage(state: { basins: Basin[]; connections: Connection[] }, lessons: Lessons): string {
  const basins = state.basins.toSorted((a, b) => b.weight - a.weight);
  // Ids are made from labels, so the page gets ranks in their place.
  const ranks = new Map(basins.map(({ id }, i) => [id, String(i + 1)]));
  return pageDocument<MemoryPageData>({
    page: "memory",
    basins: basins.map(({ label, description, weight, keywords, months, conversationCount }, i) => ({
      id: String(i + 1),
      label: safeLine(label, 200),
      description: safeLine(description, 1000),
      weight,
      keywords: keywords.map((keyword) => safeLine(keyword, 100)),
      months: dated(months),
      conversations: conversationCount,
    })),
    connections: state.connections.flatMap((pair) => {
      const [from, to] = [ranks.get(pair.from), ranks.get(pair.to)];
      return from && to ? [{ from, to }] : [];
    }),
    projects: lessons.projects
      .map(({ project, months }) => ({ label: projectName(project), months: dated(months) }))
      .filter(({ months }) => Object.keys(months).length > 0),
    habits: lessons.habits.map(({ text, sessions, last }) => ({ line: safeLine(text, 200), sessions, last })),
    traps: lessons.traps.map((trap) => ({
      line: safeLine(trapLine(trap), 500),
      where: trap.project === null ? "this machine" : projectName(trap.project),
      sessions: trap.sessions,
      last: trap.last,
    })),
    checks: groupBy(lessons.checks, ({ project }) => project).map((same) => ({
      line: safeLine(checkLines(same).join(" "), 1000),
      where: projectName(same[0]?.project ?? ""),
    })),
  });
}
