import { useEffect, useState } from "preact/hooks";
import { costliestFirst } from "../../replay/summary";
import { costLine, many, whole } from "../../wording";
import type { AgentData, SessionData } from "../report-page";
import { nearest } from "./chart";
import { Episode } from "./episode";
import { Lanes } from "./lanes";
import { factsOf } from "./overview";
import { Portrait } from "./portrait";
import { Recurrence } from "./recurrence";
import { type Choice, episodeAt, type Selection, steersOf } from "./selection";
import { Signals } from "./signals";
import { StepPanel } from "./step-panel";

interface Props {
  session: SessionData;
  live: boolean;
  asked: URLSearchParams;
}

const choiceOf = (agent: AgentData, n: number): Choice => ({ agent, step: nearest(agent.steps, (step) => step.n - n) });

export function Session({ session, live, asked }: Props) {
  const { agents, afterSteer } = session;
  const episodes = agents
    .flatMap((agent) => agent.episodes.map((episode) => ({ agent, episode })))
    .sort((a, b) => costliestFirst(a.episode.cost, b.episode.cost));
  const [choice, setChoice] = useState(() => {
    const named = agents.find(({ agentId }) => (agentId ?? "") === asked.get("agent"));
    const agent = named ?? episodes[0]?.agent ?? (agents[0] as AgentData);
    return choiceOf(agent, Number(asked.get("step")) || (episodes[0]?.episode.spokenAt ?? agent.total));
  });
  const selection: Selection = { ...choice, choose: (n, agent = choice.agent) => setChoice(choiceOf(agent, n)) };

  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      // The slider moves itself, and Alt with an arrow is the browser's Back.
      if (event.altKey || event.metaKey || event.ctrlKey) return;
      if (event.target instanceof HTMLInputElement && event.key.startsWith("Arrow")) return;
      setChoice((now) => afterKey(event.key, now, agents) ?? now);
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [agents]);

  const drawn = agents.reduce((total, { steps }) => total + steps.length, 0);
  return (
    <>
      <h1 class="title">{session.title ?? "No prompt"}</h1>
      <p class="lead">
        {factsOf(session)}
        {session.episodes > 0 && ` · ${many(session.episodes, "episode")}`}
        {afterSteer.steps > 0 && `, with ${costLine(afterSteer)} after the first steer`}
        {drawn < session.steps && ` · only ${whole(drawn)} steps are drawn`}
      </p>
      <Lanes agents={agents} selection={selection} />
      <div class="columns">
        {choice.agent.explained === null ? <Signals {...selection} /> : <Portrait {...selection} />}
        <StepPanel {...selection} live={live} />
        {choice.agent.explained !== null && <Signals {...selection} />}
        {choice.agent.explained !== null && <Recurrence {...selection} />}
      </div>
      {episodes.length > 0 && <h2>Episodes, worst first</h2>}
      <div class="episodes">
        {episodes.map(({ agent, episode }, i) => (
          <button
            key={i}
            type="button"
            class="card episode"
            aria-pressed={episode === episodeAt(choice)}
            onClick={() => {
              selection.choose(episode.spokenAt, agent);
              scrollTo(0, 0);
            }}
          >
            <Episode episode={episode} live={live} />
          </button>
        ))}
      </div>
    </>
  );
}

function afterKey(key: string, { agent, step }: Choice, agents: AgentData[]): Choice | undefined {
  if (key === "a") {
    const next = agents[(agents.indexOf(agent) + 1) % agents.length] ?? agent;
    return choiceOf(next, 1);
  }
  const index = agent.steps.indexOf(step);
  const targets: Record<string, number | undefined> = {
    ArrowLeft: agent.steps[index - 1]?.n,
    ArrowRight: agent.steps[index + 1]?.n,
    n: steersOf(agent).find((steer) => steer.step > step.n)?.step,
    p: steersOf(agent).findLast((steer) => steer.step < step.n)?.step,
  };
  return targets[key] === undefined ? undefined : choiceOf(agent, targets[key]);
}
