// The replay report in the terminal: the answer, the worst episodes, then each session's regimes.
import cliTruncate from "cli-truncate";
import { stepList } from "../../detection/wording";
import { ownEpisodes, type Report, type SessionReport, worstEpisodes } from "../replay/summary";
import { costLine, day, figures, folderName, many, NOT_A_SAVING, OUTCOMES, shortId, spentLine } from "../wording";
import { colors } from "./colors";
import { regimeKey, strip } from "./strip";
import { table } from "./table";
import { inRegimeColour, paragraph, terminalWidth } from "./terminal";

const MAX_EPISODES = 5;
const MAX_SESSIONS = 12;
const MAX_SUBAGENTS = 3;

export function replayView(report: Report, scope: string, suggestsPage: boolean): string {
  const { sessions } = report;
  if (sessions.length === 0) return paragraph(`${scope}: no session made a tool call, so there is nothing to report.`);
  const hint = suggestsPage && colors.dim(paragraph("For charts and every step, add --html report.html"));
  return [headline(report, scope), ...episodeSection(report), sessionSection(sessions), hint]
    .filter(Boolean)
    .join("\n\n");
}

function headline({ sessions, episodes, afterSteer, overall }: Report, scope: string): string {
  const read = colors.dim(paragraph(`${scope}: ${many(sessions.length, "session")}, ${costLine(overall)}.`));
  if (episodes === 0)
    return `${paragraph(`${colors.bold("No episodes of trouble.")} AttractorFlow would have said nothing.`)}\n${read}`;
  const troubled = sessions.filter((session) => session.episodes > 0).length;
  const rows = figures(afterSteer, overall).map(({ name, value, share }) => [
    `  ${colors.bold(value)} ${name}`,
    colors.dim(terminalWidth() < 44 ? (share.split(" ")[0] ?? "") : share),
  ]);
  const answer = colors.bold(`${many(episodes, "episode")} of trouble in ${many(troubled, "session")}.`);
  return [
    paragraph(`${answer} Spent on them after the point where AttractorFlow would have spoken:`),
    table([], rows),
    colors.dim(paragraph(NOT_A_SAVING)),
    read,
  ].join("\n");
}

const nameOf = ({ sessionId, startedAt, project }: SessionReport) =>
  [shortId(sessionId), day(startedAt), folderName(project)].filter(Boolean).join("  ");

function episodeSection({ sessions }: Report): string[] {
  return worstEpisodes(sessions, MAX_EPISODES).map(({ session, agent, episode }, i) => {
    const { regime, finding, evidence, outcome } = episode;
    const who = agent.agentId ? `  subagent ${shortId(agent.agentId)}` : "";
    return [
      ...(i === 0 ? [colors.bold("Worst episodes")] : []),
      paragraph(`${colors.bold(inRegimeColour(regime))}  ${spentLine(episode)}; ${OUTCOMES[outcome]}`),
      paragraph(`${finding} (${stepList(evidence)})`, "  "),
      colors.dim(paragraph(nameOf(session) + who, "  ")),
    ].join("\n");
  });
}

function sessionSection(sessions: SessionReport[]): string {
  const width = terminalWidth();
  const shown = sessions.slice(0, MAX_SESSIONS).map((session) => {
    const [main, ...subagents] = session.agents;
    const troubled = subagents.filter((agent) => ownEpisodes(agent).length > 0).slice(0, MAX_SUBAGENTS);
    return { session, lanes: [main, ...troubled] };
  });
  const lines = shown.flatMap(({ session, lanes }) => [
    cliTruncate(nameOf(session) + (session.title ? `  ${colors.dim(session.title)}` : ""), width),
    ...lanes.map(({ regimes, steps, agentId }) => {
      const tail = cliTruncate(`${many(steps, "step")}${agentId ? ", subagent" : ""}`, Math.floor(width / 2));
      return `  ${strip(regimes, width - tail.length - 4)}  ${colors.dim(tail)}`;
    }),
  ]);
  const rest = sessions.length - shown.length;
  return [
    colors.bold("Sessions, worst first"),
    ...lines,
    ...(rest > 0 ? [colors.dim(paragraph(`and ${rest} more, which --json lists`))] : []),
    paragraph(regimeKey(shown.flatMap(({ lanes }) => lanes.flatMap(({ regimes }) => regimes)))),
  ].join("\n");
}
