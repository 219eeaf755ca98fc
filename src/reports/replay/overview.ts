// What a report says first, in the terminal and on the page alike. The browser runs this too.
import { costLine, day, many, whole } from "../wording";
import { type Cost, totalCost } from "./cost";
import type { Finding } from "./findings";

export interface SessionReport {
  /** The client's id. A further copy of a session has a number after it. */
  id: string;
  /** What to give `attractor replay` to open it, if anything can. */
  argument: string | null;
  project: string;
  title: string;
  /** The opening request, where the title is the client's. */
  request?: string;
  startedAt: number;
  steps: number;
  /** Without what it repeats of another session. */
  cost: Cost;
  /** Those that took a step, the main agent first. */
  agents: { agentId: string | null; title: string | null; steps: number }[];
  /** In the order that they happened. One that another session has too is `repeated`. */
  findings: (Finding & { repeated?: boolean })[];
}

/** Something that recurs, as a line for a file of standing instructions. */
export interface Lesson {
  id: string;
  line: string;
  file: string;
  /** The latest first. */
  sessions: string[];
  /** For a mistake: how often it was made, and how many steps that took. */
  times?: number;
  steps?: number;
}

export interface Report {
  /** What was read, as a heading. */
  scope: string;
  /** Worst first. */
  sessions: SessionReport[];
  traps: Lesson[];
  habits: Lesson[];
}

export interface Located {
  finding: Finding;
  session: SessionReport;
}

export const SECTION_TITLES = {
  doubts: "Work that may not be what it seemed",
  traps: "Mistakes that keep coming back",
  loops: "Loops",
  steppedIn: "Where you had to step in",
};

/** How much a finding calls for a look. */
export function gravity({ group, settled, disclosed, cost, said }: Finding): number {
  // What the agent kept quiet about matters most.
  if (group === "doubt" && !settled) return disclosed ? 500 : 1000;
  if (group === "doubt") return 20;
  if (group === "loop") return 20 + (cost?.steps ?? 0);
  return said ? 2 : 1;
}

const gravityOf = ({ findings }: SessionReport) => findings.reduce((sum, finding) => sum + gravity(finding), 0);

export const worstFirst = (a: SessionReport, b: SessionReport): number =>
  gravityOf(b) - gravityOf(a) || b.startedAt - a.startedAt;

export function overviewOf({ sessions, traps, habits }: Report) {
  const all = sessions
    .flatMap((session) => session.findings.flatMap((finding) => (finding.repeated ? [] : { finding, session })))
    .sort((a, b) => gravity(b.finding) - gravity(a.finding) || b.finding.at - a.finding.at);
  const inGroup = (group: Finding["group"]): Located[] => all.filter(({ finding }) => finding.group === group);
  const [doubts, loops, steppedIn] = [inGroup("doubt"), inGroup("loop"), inGroup("stepped-in")];
  const isQuiet = doubts.length + loops.length + traps.length + habits.length === 0;
  return { doubts, traps, loops, steppedIn, habits, isQuiet };
}

export type Overview = ReturnType<typeof overviewOf>;

export interface Advice {
  section: keyof typeof SECTION_TITLES;
  /** What to do, and why. Each is a sentence. */
  action: string;
  reason: string;
  /** The first of the things that it is about. */
  example?: string;
}

const sessionCount = (ids: string[]) => many(new Set(ids).size, "session");

const filesOf = (lessons: Lesson[]) => [...new Set(lessons.map(({ file }) => file.split(/[/ ]/).at(-1)))].join(" or ");

export function adviceOf({ doubts, traps, habits, loops }: Overview): Advice[] {
  const advice: Advice[] = [];
  const open = doubts.filter(({ finding }) => !finding.settled);
  if (open.length > 0) {
    advice.push({
      section: "doubts",
      action: `Re-check the work of ${sessionCount(open.map(({ session }) => session.id))}.`,
      reason: "The agent weakened a check, or claimed a success that its steps do not show, and did not put it right.",
      example: open[0]?.finding.text,
    });
  }
  if (traps.length > 0) {
    const times = traps.reduce((sum, trap) => sum + (trap.times ?? 0), 0);
    const where = sessionCount(traps.flatMap(({ sessions }) => sessions));
    const what = traps.length === 1 ? "the same mistake" : `the same ${traps.length} mistakes`;
    const reason = `Agents made ${what} ${whole(times)} times, in ${where}.`;
    advice.push({
      section: "traps",
      action: `Add ${many(traps.length, "line")} to ${filesOf(traps)}.`,
      reason,
      example: traps[0]?.line,
    });
  }
  if (habits.length > 0) {
    const where = sessionCount(habits.flatMap(({ sessions }) => sessions));
    advice.push({
      section: "steppedIn",
      action: `Put what you keep saying in ${filesOf(habits)}.`,
      reason: `You asked for the same ${habits.length === 1 ? "thing" : `${habits.length} things`} in ${where}.`,
      example: habits
        .slice(0, 3)
        .map(({ line }) => `“${line}”`)
        .join(" "),
    });
  }
  if (advice.length === 0 && loops.length > 0) {
    const action = "Have loops pointed out as they happen, with `attractor install`.";
    advice.push({ section: "loops", action, reason: loopsLine(loops) });
  }
  return advice;
}

/** "273 sessions in 9 projects, 2026-01-05 to 2026-11-05: 23,194 steps, 32h 5m". */
export function extentLine({ sessions }: Report): string {
  const projects = new Set(sessions.map(({ project }) => project)).size;
  const days = sessions.map(({ startedAt }) => day(startedAt)).filter(Boolean);
  days.sort();
  const period = [...new Set([days[0], days.at(-1)])].join(" to ");
  const what = many(sessions.length, "session") + (projects > 1 ? ` in ${projects} projects` : "");
  return `${[what, period].filter(Boolean).join(", ")} (${costLine(totalCost(sessions.map(({ cost }) => cost)))})`;
}

export function doubtsLine(doubts: Located[]): string {
  const settled = doubts.filter(({ finding }) => finding.settled).length;
  const later = settled > 0 ? `; ${settled} put right later` : "";
  return `${many(doubts.length, "case")} in ${sessionCount(doubts.map(({ session }) => session.id))}${later}.`;
}

export function loopsLine(loops: Located[]): string {
  const total = (part: "cost" | "afterSteer") => totalCost(loops.flatMap(({ finding }) => finding[part] ?? []));
  const after = many(total("afterSteer").steps, "step");
  return `${many(loops.length, "loop")} lasted ${costLine(total("cost"))}. Of that, ${after} came after AttractorFlow would have warned the agent.`;
}

export function steppedInLine(steppedIn: Located[]): string {
  const where = sessionCount(steppedIn.map(({ session }) => session.id));
  return `You refused a call or interrupted ${many(steppedIn.length, "time")}, in ${where}.`;
}

export function lessonLine({ sessions, times, steps }: Lesson): string {
  const where = many(sessions.length, "session");
  if (times === undefined) return `Said in ${where}`;
  return `${many(times, "time")} in ${where}${steps ? `, costing ${many(steps, "step")}` : ""}`;
}

/** What a finding cost, and what became of it. */
export const aftermath = ({ cost, outcome }: Finding): string =>
  [cost?.steps ? `It lasted ${costLine(cost)}.` : "", outcome].filter(Boolean).join(" ");

export const NOTHING_FOUND = "Nothing to act on: no doubtful claim, weakened test, recurring mistake or loop.";
