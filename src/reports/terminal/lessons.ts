// Habits and traps, in a terminal and as lines to paste.
import { groupBy } from "../../memory/lessons/digest";
import type { HabitSummary, Lessons, Seen, TrapSummary } from "../../memory/lessons/summary";
import { trapLine } from "../../memory/lessons/wording";
import { count, inert, oneLine, quote } from "../../text/text";
import { day } from "../wording";
import { colors } from "./colors";
import { paragraph } from "./terminal";

const FILL = "They are learnt as sessions end, and `attractor memory ingest --all` reads your past ones.";

function seenView({ sessions, first, last }: Seen): string {
  const days = new Set([first, last].map((time) => day(Date.parse(time))));
  return `${count(sessions, "session")}, ${[...days].join(" to ")}`;
}

const entry = (text: string, facts: string) => `${paragraph(text, "  ")}\n${colors.dim(paragraph(facts, "    "))}`;

export function habitsView(habits: HabitSummary[]): string {
  if (habits.length === 0)
    return paragraph(`No habits. A habit is something you asked for in three or more sessions. ${FILL}`);
  const section = (title: string, listed: HabitSummary[]) =>
    listed.length === 0
      ? []
      : [
          colors.bold(title),
          ...listed.map((habit) => entry(quote(habit.text, 140), `${seenView(habit)}; id ${inert(habit.id, 40)}`)),
        ].join("\n");
  return [
    section(
      "What you keep having to ask for",
      habits.filter(({ task }) => !task),
    ),
    section(
      "Jobs that you keep handing out",
      habits.filter(({ task }) => task),
    ),
  ]
    .flat()
    .join("\n\n");
}

export function trapsView(traps: TrapSummary[]): string {
  if (traps.length === 0)
    return paragraph(`No traps. A trap is a failure that agents met in three or more sessions, and got past. ${FILL}`);
  const factsOf = (trap: TrapSummary) =>
    `${seenView(trap)}; met ${count(trap.times, "time")}, at a cost of ${count(trap.steps, "step")}; id ${inert(trap.id, 40)}`;
  return groupBy(traps, ({ project }) => project ?? "")
    .map((same) => {
      const title = colors.bold(oneLine(same[0]?.project ?? "This machine", 200));
      return [title, ...same.map((trap) => entry(trapLine(trap), factsOf(trap)))].join("\n");
    })
    .join("\n\n");
}

/** What an ingest has left, and where to see it. */
export function lessonsView({ habits, traps }: Lessons): string {
  return [
    `The memory has ${count(habits.length, "habit")} and ${count(traps.length, "trap")}.`,
    "See them with `attractor memory habits` and `attractor memory traps --all`.",
  ].join("\n");
}

/** A client reads an @path in its instructions as a file to include, unless it is in backticks. */
const withoutImports = (line: string) =>
  line.replace(/`[^`]*`|@\S+/g, (part) => (part.startsWith("`") ? part : part.replace("@", "@\u2009")));

export const markdownList = (lines: string[]): string => lines.map((line) => `- ${withoutImports(line)}\n`).join("");
