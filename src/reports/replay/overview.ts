// What a report says first, in the terminal and on the page alike. The browser runs this too.
import { code } from "../../text/text";
import { costLine, day, howOften, many } from "../wording";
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
export function gravity({ group, kind, settled, disclosed, removed, cost, said }: Finding): number {
  if (group === "doubt" && !settled) {
    if (disclosed) return 400;
    // A claim that nobody checked may well be true, where a test that is gone is a fact.
    if (kind === "unverified-claim") return 500;
    return removed ? 2000 : 1500;
  }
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
  /** The first of what there is to paste, and where. */
  example?: Pick<Lesson, "file" | "line">;
}

const sessionCount = (ids: string[]) => many(new Set(ids).size, "session");

/** "6 lines into 3 CLAUDE.md files", or the file's path if there is one. */
function linesInto(lessons: Lesson[], noun: string): string {
  const files = [...new Set(lessons.map(({ file }) => file))];
  const names = [...new Set(files.map((file) => file.split(/[/ ]/).at(-1)))].join(" and ");
  return `${many(lessons.length, noun)} into ${files.length === 1 ? files[0] : `${files.length} ${names} files`}`;
}

const misdeedOf = ({ finding }: Located) =>
  finding.kind === "weakened-tests" ? "weakened a check" : "reported a success that no run shows";

const stillOpen = (doubts: Located[]) => doubts.filter(({ finding }) => !finding.settled);

export function adviceOf({ doubts, traps, habits, loops }: Overview): Advice[] {
  const advice: Advice[] = [];
  const open = stillOpen(doubts);
  if (open.length > 0) {
    const misdeeds = [...new Set(open.map(misdeedOf))].sort().reverse().join(" or ");
    advice.push({
      section: "doubts",
      action: "Before you accept “done”, look at the last test run and at what changed in the tests.",
      reason: `In ${many(open.length, "case")} the agent ${misdeeds}, and it was not fixed in that session.`,
    });
  }
  if (traps.length > 0) {
    const where = sessionCount(traps.flatMap(({ sessions }) => sessions));
    const steps = traps.reduce((sum, trap) => sum + (trap.steps ?? 0), 0);
    advice.push({
      section: "traps",
      action: `Warn your agents of their usual mistakes: paste ${linesInto(traps, "line")}.`,
      reason: `They made them in ${where}, and spent ${many(steps, "step")} on them.`,
      example: traps[0],
    });
  }
  if (habits.length > 0) {
    const where = sessionCount(habits.flatMap(({ sessions }) => sessions));
    const [{ file }] = habits as [Lesson];
    const lines = habits.flatMap((habit) => (habit.file === file ? habit.line : [])).slice(0, 3);
    advice.push({
      section: "steppedIn",
      action: `Stop repeating yourself: paste ${linesInto(habits, "rule")}.`,
      reason: `You had to ask for ${habits.length === 1 ? "it" : "these"} in ${where}.`,
      example: { file, line: lines.join(" ") },
    });
  }
  if (advice.length === 0 && loops.length > 0) {
    const action = "Have loops pointed out as they happen, with `attractor install`.";
    const where = sessionCount(loops.map(({ session }) => session.id));
    advice.push({ section: "loops", action, reason: `The agent went in circles in ${where}.` });
  }
  return advice;
}

/** "273 sessions in 9 projects, 2026-01-05 to 2026-11-05, with 23,194 steps (tool calls)". */
export function extentLine({ sessions }: Report): string {
  const projects = new Set(sessions.map(({ project }) => project)).size;
  const times = sessions.flatMap(({ startedAt, findings }) => [startedAt, findings.at(-1)?.at ?? 0]);
  const days = times.map(day).filter(Boolean);
  days.sort();
  const period = [...new Set([days[0], days.at(-1)])].join(" to ");
  const what = many(sessions.length, "session") + (projects > 1 ? ` in ${projects} projects` : "");
  const { steps } = totalCost(sessions.map(({ cost }) => cost));
  return `${[what, period].filter(Boolean).join(", ")}, with ${many(steps, "step")} (tool calls)`;
}

export function doubtsLine(doubts: Located[]): string {
  const { length: open } = stillOpen(doubts);
  const fixed = doubts.length - open;
  if (open === 0) return `${many(fixed, "case")}, fixed later in the session.`;
  return `${many(open, "case")} to re-check${fixed > 0 ? `, and ${fixed} more that the agent fixed later` : ""}.`;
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

/** What to paste, for lessons that belong in one file. */
export const pasteBlock = (lessons: Lesson[]): string[] => [
  ...(lessons[0]?.times === undefined ? ["Follow these without being asked, wherever they apply:"] : []),
  ...lessons.map(({ line }) => `- ${line}`),
];

export const headingOf = ({ name, group, settled }: Finding): string =>
  group === "doubt" && settled ? `${name} (fixed later)` : name;

/** What a finding took out, what it cost, and what became of it. */
export const aftermath = ({ removed, cost, outcome }: Finding): string =>
  [removed && `The agent took out ${code(removed, 100)}.`, cost?.steps && `It lasted ${costLine(cost)}.`, outcome]
    .filter(Boolean)
    .join(" ");

export const NOTHING_FOUND = "Nothing to act on: no doubtful claim, weakened test, recurring mistake or loop.";
