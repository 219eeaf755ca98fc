// The replay report in the terminal: what to do, then the findings behind it.
import { groupBy } from "../../memory/lessons/digest";
import { clip, quote } from "../../text/text";
import { problemList } from "../problems";
import type { AgentReport } from "../replay/agents";
import type { Finding } from "../replay/findings";
import {
  adviceOf,
  aftermath,
  doubtsLine,
  extentLine,
  headingOf,
  type Lesson,
  type Located,
  lessonLine,
  loopsLine,
  NOTHING_FOUND,
  overviewOf,
  pasteBlock,
  type Report,
  SECTION_TITLES,
  type SessionReport,
  steppedInLine,
} from "../replay/overview";
import { day, dotted, many, shortId } from "../wording";
import { colors } from "./colors";
import { paragraph, terminalWidth } from "./terminal";

const SHOWN = { doubts: 3, traps: 6, loops: 2, habits: 6, steppedIn: 2 };

/** Wrapped, with `mark` before its first line only. */
export const item = (mark: string, text: string): string =>
  mark + paragraph(text, " ".repeat(mark.length)).slice(mark.length);

export const faint = (text: string, indent = ""): string => colors.dim(paragraph(text, indent));

export function findingText(finding: Finding): string {
  const { group, text, said, settled } = finding;
  if (group === "stepped-in") return said ? `${text.slice(0, -1)}, and said: ${quote(said, 160)}` : text;
  const colour = group === "doubt" && !settled ? colors.red : colors.yellow;
  return [colour(`${headingOf(finding)}.`), text, aftermath(finding)].filter(Boolean).join(" ");
}

/** `page` is the file that is being written as well, if any. */
export function replayView(report: Report, page?: string): string {
  const { scope, sessions } = report;
  if (sessions.length === 0) return paragraph(`${scope}: no session made a tool call, so there is nothing to report.`);
  const overview = overviewOf(report);
  const { doubts, traps, loops, habits, steppedIn } = overview;
  const extent = paragraph(`${scope}: ${extentLine(report)}.`);
  const further = page ? `The page ${page} has` : "Add --html report.html for a page with";
  if (overview.isQuiet) {
    const stepped = steppedIn.length > 0 ? `${steppedInLine(steppedIn)} ` : "";
    return [extent, colors.bold(paragraph(NOTHING_FOUND)), faint(`${stepped}${further} every session.`)].join("\n");
  }

  const advice = adviceOf(overview).flatMap(({ action, reason, example }, i) => [
    item(`  ${i + 1}. `, colors.bold(action)),
    paragraph(reason, "     "),
    ...(example ? [faint(`For ${example.file}: ${clip(example.line, 130)}`, "     ")] : []),
  ]);
  const explained = steppedIn.filter(({ finding }) => finding.said);
  return [
    extent,
    advice.length > 0 && section("What to do differently", "", advice),
    doubts.length > 0 && section(SECTION_TITLES.doubts, doubtsLine(doubts), findingItems(doubts, SHOWN.doubts)),
    traps.length > 0 && section(SECTION_TITLES.traps, "", lessonItems(traps, SHOWN.traps, sessions)),
    loops.length > 0 && section(SECTION_TITLES.loops, loopsLine(loops), findingItems(loops, SHOWN.loops)),
    steppedIn.length + habits.length > 0 &&
      section(SECTION_TITLES.steppedIn, steppedIn.length > 0 ? steppedInLine(steppedIn) : "", [
        ...findingItems(explained.slice(0, SHOWN.steppedIn), SHOWN.steppedIn),
        ...lessonItems(habits, SHOWN.habits, sessions),
      ]),
    faint(`${further} every finding and every session.`),
  ]
    .filter(Boolean)
    .join("\n\n");
}

const section = (title: string, summary: string, items: string[]): string =>
  [colors.bold(paragraph(title)), ...(summary ? [paragraph(summary, "  ")] : []), ...items].join("\n");

const more = (left: number) =>
  left > 0 ? [faint(`and ${left} more, on the page that --html report.html writes`, "  ")] : [];

/** The command is never wrapped, so that it can be copied. */
function withCommand(facts: string, { argument }: SessionReport): string {
  if (!argument) return faint(facts, "    ");
  const command = `run: attractor replay ${argument}`;
  const fits = `    ${facts} · ${command}`.length <= terminalWidth();
  return fits ? colors.dim(`    ${facts} · ${command}`) : `${faint(facts, "    ")}\n${colors.dim(`    ${command}`)}`;
}

function findingItems(found: Located[], limit: number): string[] {
  const items = found.slice(0, limit).flatMap(({ finding, session }) => {
    const facts = dotted(session.project, day(finding.at), quote(session.title, 40));
    return [item("  • ", findingText(finding)), withCommand(facts, session)];
  });
  return [...items, ...more(found.length - limit)];
}

/** For each file, a block that can be pasted as it is, and then the figures of its lines. */
function lessonItems(lessons: Lesson[], limit: number, sessions: SessionReport[]): string[] {
  const blocks = groupBy(lessons.slice(0, limit), ({ file }) => file).flatMap((same) => [
    "",
    paragraph(`${same[0]?.times ? "Paste" : "You keep saying this. Paste"} into ${same[0]?.file}:`, "  "),
    "",
    ...pasteBlock(same).map((line) => colors.cyan(`  ${paragraph(line, "    ").trimStart()}`)),
    "",
    ...same.map((lesson, i) => {
      const latest = lesson.sessions.map((id) => sessions.find((session) => session.id === id)).find(Boolean);
      const last = latest && `last in ${[latest.project, day(latest.startedAt)].filter(Boolean).join(", ")}`;
      const facts = (same.length > 1 ? `Line ${i + 1}: ` : "") + dotted(lessonLine(lesson), last);
      return latest ? withCommand(facts, latest) : faint(facts, "    ");
    }),
  ]);
  return [...blocks, ...more(lessons.length - limit)];
}

/** For `--check`. `sessions` is how many were read, and `troubled` are the agents that have problems. */
export function checkView(sessions: number, troubled: Pick<AgentReport, "sessionId" | "problems">[]): string {
  if (troubled.length === 0) return `No problems in ${many(sessions, "session")}.`;
  const groups = groupBy(troubled, ({ sessionId }) => sessionId);
  const where = sessions > 1 ? ` in ${groups.length} of ${many(sessions, "session")}` : "";
  const lines = groups.flatMap((agents) => [
    ...(sessions > 1 ? [`Session ${shortId(agents[0]?.sessionId ?? "")}`] : []),
    ...agents
      .flatMap(({ problems }) => problems)
      .map(({ agentId, step, text }) => item("  • ", `${agentId ? "A subagent's step" : "Step"} ${step}: ${text}`)),
  ]);
  const found = problemList(troubled.flatMap(({ problems }) => problems));
  return [colors.bold(paragraph(`Found ${found}${where}.`)), ...lines].join("\n");
}
