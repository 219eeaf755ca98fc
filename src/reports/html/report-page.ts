// Turns a report into the data that its page draws.

import { decodeVector } from "../../embedding/vector";
import { motionSeries } from "../../geometry/motion";
import { projectionOf } from "../../geometry/projection";
import { clip } from "../../text/text";
import { runsOf, squeeze } from "../regime-runs";
import type { AgentReport } from "../replay/agents";
import { type Report, type SessionReport, worstEpisodes } from "../replay/summary";
import type { Trace, Traces } from "../replay/traces";
import { folderName, many, whole } from "../wording";
import { pageDocument } from "./document";

export interface PageContext {
  /** What was read, as a heading. */
  scope: string;
  /** What was left out. */
  notes: string[];
  /** Whether the hooks watched this session, so that its steers were really given. */
  live: boolean;
  window: number;
}

const MAX_LISTED = 500;
const STRIP_CELLS = 160;
const WORST_EPISODES = 3;

const short = (value: number) => Number(value.toFixed(3));

function agentData(agent: AgentReport, { steps, sightings, goals, checkpoints }: Trace, window: number) {
  const embedded = steps.every(({ vector }) => vector);
  const vectors = embedded ? steps.map(({ vector = "" }) => decodeVector(vector)) : [];
  const { points, explained, place } = projectionOf(vectors);
  const motion = motionSeries(vectors, { window });
  return {
    agentId: agent.agentId,
    title: agent.title,
    total: agent.steps,
    episodes: agent.episodes,
    sightings,
    checkpoints: checkpoints.map(({ step, id }) => ({ step, id })),
    /** The share of the spread that the portrait shows; null without vectors. */
    explained: embedded ? short(explained[0] + explained[1]) : null,
    goals: goals.map(({ text, from, vector }) => ({
      text: clip(text, 400),
      from,
      point: vector && embedded ? place(decodeVector(vector)).map(short) : undefined,
    })),
    steps: steps.map(
      ({ n, at, tool, label, text: excerpt, failure, checks, outcome, vector, regime = "UNKNOWN" }, i) => ({
        ...{ n, at, tool, label, excerpt, regime, passed: checks && outcome === "ok", vector },
        failure: failure && { size: failure.size, line: failure.line },
        point: points[i]?.map(short),
        // The first step has not moved yet, and λ takes two moves.
        velocity: i > 0 && motion[i] ? short(motion[i].velocity) : undefined,
        lambda: i > 1 && motion[i] ? short(motion[i].lambda) : undefined,
      }),
    ),
  };
}

function sessionData({ agents, project, ...session }: SessionReport, traces: Traces, window: number) {
  const lane = agents.find(({ episodes }) => episodes.length > 0) ?? agents.find(({ steps }) => steps > 0) ?? agents[0];
  return {
    ...session,
    project: folderName(project),
    steps: agents.reduce((total, { steps }) => total + steps, 0),
    subagents: agents.filter(({ agentId }) => agentId !== null).length,
    strip: runsOf(squeeze(lane.regimes, STRIP_CELLS)),
    troubles: [...new Set(agents.flatMap(({ episodes }) => episodes.map(({ regime }) => regime)))],
    /** None if the session is only listed. */
    agents: agents.flatMap((agent) => {
      const trace = traces.get(agent);
      return trace?.steps.length ? [agentData(agent, trace, window)] : [];
    }),
  };
}

function reportData(report: Report, traces: Traces, { window, notes, ...context }: PageContext) {
  const listed = report.sessions.slice(0, MAX_LISTED);
  const sessions = listed.map((session) => sessionData(session, traces, window));
  const drawn = sessions.filter(({ agents }) => agents.length > 0);
  const count = report.sessions.length;
  const omissions = [
    drawn.length < count &&
      `To keep this page small, ${whole(drawn.length)} of its ${many(count, "session")} can be opened, the worst first. Give another's transcript to \`attractor replay --html\` to draw it.`,
    listed.length < count && `The list stops at ${MAX_LISTED} sessions; the totals count them all.`,
    drawn.some(({ agents }) => agents.some(({ explained }) => explained === null)) &&
      "The embedding model was not available, so there is no phase portrait, λ, velocity or recurrence plot.",
  ].filter((note) => note !== false);
  return {
    ...context,
    ...report,
    sessionCount: count,
    troubledCount: report.sessions.filter(({ episodes }) => episodes > 0).length,
    sessions,
    worst: worstEpisodes(listed, WORST_EPISODES).map(({ session, agent, episode }) => ({
      session: listed.indexOf(session),
      agentId: agent.agentId,
      episode,
    })),
    notes: [...notes, ...omissions],
  };
}

export type ReportPageData = ReturnType<typeof reportData>;
export type SessionData = ReturnType<typeof sessionData>;
export type AgentData = ReturnType<typeof agentData>;
export type StepData = AgentData["steps"][number];

export const reportPage = (report: Report, traces: Traces, context: PageContext): string =>
  pageDocument({ page: "report", ...reportData(report, traces, context) });
