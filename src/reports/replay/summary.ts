// Gathers agents into sessions, worst first, and adds up what their episodes cost.
import type { AgentReport, EpisodeReport } from "./agents";
import { type Cost, totalCost } from "./cost";

export interface Totals {
  episodes: number;
  /** What was spent in episodes after their first steer. */
  afterSteer: Cost;
  overall: Cost;
}

export interface SessionReport extends Totals, Pick<AgentReport, "sessionId" | "project" | "title" | "startedAt"> {
  /** The main agent first. */
  agents: [AgentReport, ...AgentReport[]];
}

export interface Report extends Totals {
  /** Those that took a step. */
  sessions: SessionReport[];
}

export const costliestFirst = (a: Cost, b: Cost): number => b.steps - a.steps || b.ms - a.ms;

/** A repeated episode is of interest only if it went on after the fork. */
export const ownEpisodes = ({ episodes }: AgentReport): EpisodeReport[] =>
  episodes.filter(({ repeated, cost }) => !repeated || cost.steps > 0);

export function totalsOf(agents: AgentReport[]): Totals {
  const episodes = agents.flatMap((agent) => agent.episodes);
  return {
    episodes: episodes.filter(({ repeated }) => !repeated).length,
    afterSteer: totalCost(episodes.map(({ cost }) => cost)),
    overall: totalCost(agents.map(({ cost }) => cost)),
  };
}

export const worstFirst = (a: Totals, b: Totals): number =>
  costliestFirst(a.afterSteer, b.afterSteer) || b.episodes - a.episodes;

export function summarise(all: AgentReport[]): Report {
  const groups = new Map<string, SessionReport["agents"]>();
  const mainFirst = (a: AgentReport, b: AgentReport) =>
    Number(a.agentId !== null) - Number(b.agentId !== null) || a.startedAt - b.startedAt;
  for (const agent of all.toSorted(mainFirst)) {
    const group = groups.get(agent.sessionId);
    if (group) group.push(agent);
    else groups.set(agent.sessionId, [agent]);
  }
  const sessions = [...groups.values()]
    .filter((agents) => agents.some(({ steps }) => steps > 0))
    .map((agents) => {
      const { sessionId, project, title, startedAt } = agents[0];
      return { sessionId, project, title, startedAt, ...totalsOf(agents), agents };
    })
    .sort((a, b) => worstFirst(a, b) || b.startedAt - a.startedAt);
  return { ...totalsOf(all), sessions };
}

export function worstEpisodes(sessions: SessionReport[], limit: number) {
  return sessions
    .flatMap((session) =>
      session.agents.flatMap((agent) => ownEpisodes(agent).map((episode) => ({ session, agent, episode }))),
    )
    .sort((a, b) => costliestFirst(a.episode.cost, b.episode.cost))
    .slice(0, limit);
}
