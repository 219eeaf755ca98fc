import { costLine, day, figures, many, NOT_A_SAVING, shortId } from "../../wording";
import type { ReportPageData, SessionData } from "../report-page";
import { Episode, Prose } from "./episode";
import { Badges, Strip } from "./regimes";

export function Overview({ data }: { data: ReportPageData }) {
  const { sessions, episodes, afterSteer, overall, worst } = data;
  const link = (session: number, more = {}) =>
    sessions[session]?.agents.length ? `#${new URLSearchParams({ session: String(session), ...more })}` : undefined;
  return (
    <>
      <h1>
        {episodes === 0 ? "No episodes" : many(episodes, "episode")} of trouble in{" "}
        {episodes > 0 && `${data.troubledCount} of `}
        {many(data.sessionCount, "session")}
      </h1>
      {episodes === 0 ? (
        <p class="lead">AttractorFlow would have said nothing in {costLine(overall)}.</p>
      ) : (
        <>
          <p class="lead">Spent on them after the point where AttractorFlow would have spoken. {NOT_A_SAVING}</p>
          <div class="figures">
            {figures(afterSteer, overall).map(({ name, value, share }) => (
              <div class="card" key={name}>
                <span class="hint">{name}</span>
                <b>{value}</b>
                <span class="hint">{share}</span>
              </div>
            ))}
          </div>
          <h2>Worst episodes</h2>
          <div class="episodes">
            {worst.map(({ session, agentId, episode }, i) => (
              <a key={i} class="card episode" href={link(session, { agent: agentId ?? "", step: episode.spokenAt })}>
                <Episode episode={episode} live={data.live} />
              </a>
            ))}
          </div>
        </>
      )}
      <div class="row">
        <h2>Sessions, worst first</h2>
        <span class="legend">
          <Badges regimes={sessions.flatMap(({ strip }) => strip.map(([regime]) => regime))} />
        </span>
      </div>
      <Notes notes={data.notes} />
      <div class="card sessions">
        {sessions.map((session, i) => (
          <SessionRow key={i} session={session} href={link(i)} />
        ))}
      </div>
    </>
  );
}

export const Notes = ({ notes }: { notes: string[] }) =>
  notes.length > 0 && (
    <p class="hint">
      <Prose text={notes.join(" ")} />
    </p>
  );

export const factsOf = ({ sessionId, project, startedAt, steps, subagents }: SessionData): string =>
  [project, day(startedAt), many(steps, "step"), subagents > 0 && many(subagents, "subagent"), shortId(sessionId)]
    .filter(Boolean)
    .join(" · ");

const SessionRow = ({ session, href }: { session: SessionData; href: string | undefined }) => (
  <a class="session" href={href}>
    <span>
      <b>{session.title ?? "No prompt"}</b>
      <span class="hint">
        {factsOf(session)}
        {!href && " · not drawn"}
      </span>
    </span>
    <Strip runs={session.strip} />
    <span>
      <span class="legend">
        <Badges regimes={session.troubles} />
      </span>
      <span class="hint">
        {session.afterSteer.steps > 0
          ? costLine(session.afterSteer)
          : session.episodes > 0
            ? "ended where it was noticed"
            : session.troubles.length > 0
              ? "counted in another session"
              : "no trouble"}
      </span>
    </span>
  </a>
);
