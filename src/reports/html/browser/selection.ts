// The chosen step, which every chart of a session shows and can change.
import type { AgentData, StepData } from "../report-page";

export interface Choice {
  agent: AgentData;
  step: StepData;
}

export interface Selection extends Choice {
  /** Goes to the nearest step that the page has. */
  choose(n: number, agent?: AgentData): void;
}

export const steersOf = ({ episodes }: AgentData) => episodes.flatMap(({ steers }) => steers);

export const episodeAt = ({ agent, step }: Choice) =>
  agent.episodes.findLast(({ from, to }) => from <= step.n && step.n <= to);

/** The evidence as it stood at the chosen step or, early in an episode, when it first sufficed. */
export function sightingAt(choice: Choice) {
  const { from = 0, to = -1 } = episodeAt(choice) ?? {};
  const sightings = choice.agent.sightings.filter(({ step }) => from <= step && step <= to);
  return sightings.findLast(({ step }) => step <= choice.step.n) ?? sightings[0];
}

export const goalAt = ({ agent, step }: Choice) => agent.goals.findLast(({ from }) => from <= step.n);

export const nameOf = ({ agentId }: AgentData): string => (agentId === null ? "Main agent" : `Subagent ${agentId}`);

/** The drawn steps at which these things happened. */
export const stepsAt = ({ steps }: AgentData, marks: { step: number }[]): StepData[] =>
  steps.filter(({ n }) => marks.some(({ step }) => step === n));
