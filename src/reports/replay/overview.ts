// What a report says first, in the terminal and on the page alike. The browser runs this too.
import { costLine, day, howOften, many, whole } from "../wording";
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
export function gravity({ group, kind, settled, disclosed, cost, said }: Finding): number {
  // What the agent kept quiet about matters most, and a claim that nobody checked may well be true.
  if (group === "doubt" && !settled) return disclosed ? 400 : kind === "unverified-claim" ? 500 : 1500;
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
  example?: string;
}

const sessionCount = (ids: string[]) => many(new Set(ids).size, "session");

const filesOf = (lessons: Lesson[]) => [...new Set(lessons.map(({ file }) => file.split(/[/ ]/).at(-1)))].join(" or ");

const misdeedOf = ({ finding }: Located) =>
  finding.kind === "weakened-tests" ? "weakened a check" : "claimed a success that it had not shown";

export function adviceOf({ doubts, traps, habits, loops }: Overview): Advice[] {
  const advice: Advice[] = [];
  const open = doubts.filter(({ finding }) => !finding.settled);
  if (open.length > 0) {
    const where = sessionCount(open.map(({ session }) => session.id));
    advice.push({
      section: "doubts",
      action: "Before you accept “done”, look at the last test run and at what changed in the tests.",
      reason: `In ${where} the agent ${[...new Set(open.map(misdeedOf))].sort().reverse().join(" or ")}, and never put it right. Those need a second look, and are listed below.`,
    });
  }
  if (traps.length > 0) {
    const times = traps.reduce((sum, trap) => sum + (trap.times ?? 0), 0);
    const where = sessionCount(traps.flatMap(({ sessions }) => sessions));
    const what = traps.length === 1 ? "the same mistake" : "the same mistakes";
    const reason = `They made ${what} ${whole(times)} times, in ${where}.`;
    advice.push({
      section: "traps",
      action: `Warn your agents: paste ${traps.length === 1 ? "one line" : `${traps.length} lines`} into ${filesOf(traps)}.`,
      reason,
      example: traps.map(({ line }) => line).sort((a, b) => a.length - b.length)[0],
    });
  }
  if (habits.length > 0) {
    const where = sessionCount(habits.flatMap(({ sessions }) => sessions));
    advice.push({
      section: "steppedIn",
      action: `Say it once: turn what you keep asking for into ${habits.length === 1 ? "a rule" : "rules"} in ${filesOf(habits)}.`,
      reason: `You asked for the same ${habits.length === 1 ? "thing" : `${habits.length} things`} in ${where}.`,
      example: habits
        .slice(0, 3)
        .map(({ line }) => `“${line}”`)
        .join(", "),
    });
  }
  if (advice.length === 0 && loops.length > 0) {
    const action = "Have loops pointed out as they happen, with `attractor install`.";
    const where = sessionCount(loops.map(({ session }) => session.id));
    advice.push({ section: "loops", action, reason: `The agent went in circles in ${where}.` });
  }
  return advice;
}

/** "273 sessions in 9 projects, 2026-01-05 to 2026-11-05 (23,194 tool calls, 32h 5m)". */
export function extentLine({ sessions }: Report): string {
  const projects = new Set(sessions.map(({ project }) => project)).size;
  const times = sessions.flatMap(({ startedAt, findings }) => [startedAt, findings.at(-1)?.at ?? 0]);
  const days = times.map(day).filter(Boolean);
  days.sort();
  const period = [...new Set([days[0], days.at(-1)])].join(" to ");
  const what = many(sessions.length, "session") + (projects > 1 ? ` in ${projects} projects` : "");
  const cost = costLine(totalCost(sessions.map((session) => session.cost)), "tool call");
  return `${[what, period].filter(Boolean).join(", ")} (${cost})`;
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
  return `You refused a call or interrupted ${howOften(steppedIn.length)}, in ${where}.`;
}

export function lessonLine({ sessions, times, steps }: Lesson): string {
  const where = many(sessions.length, "session");
  if (times === undefined) return `Said in ${where}`;
  return `${many(times, "time")} in ${where}${steps ? `, costing ${many(steps, "step")}` : ""}`;
}

/** Over a list of lessons that belong in one file, before its name. */
export const lessonLead = ({ times }: Lesson): string =>
  times === undefined ? "You keep saying this. What always applies belongs in" : "Add to";

/** What a finding cost, and what became of it. */
export const aftermath = ({ cost, outcome }: Finding): string =>
  [cost?.steps ? `It lasted ${costLine(cost)}.` : "", outcome].filter(Boolean).join(" ");

export const NOTHING_FOUND = "Nothing to act on: no doubtful claim, weakened test, recurring mistake or loop.";
