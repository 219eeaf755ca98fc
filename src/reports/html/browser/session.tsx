import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Finding } from "../../replay/findings";
import { gravity, type SessionReport } from "../../replay/overview";
import type { ReportPageData } from "../report-page";
import { replaceAddress, stepLink } from "./address";
import { nearest } from "./chart";
import { Lanes } from "./lanes";
import { FindingText, Tag } from "./parts";
import { Portrait } from "./portrait";
import { Recurrence } from "./recurrence";
import { type AgentData, type Choice, loadAgents, nameOf, type Selection } from "./selection";
import { factsOf } from "./session-list";
import { Signals } from "./signals";
import { StepList } from "./step-list";
import { StepPanel } from "./step-panel";

interface Props {
  session: SessionReport;
  data: ReportPageData;
  address: URLSearchParams;
}

export function Session(props: Props) {
  const { session, data } = props;
  const [agents, setAgents] = useState<AgentData[]>();
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    heading.current?.focus({ preventScroll: true });
    loadAgents(session, data.sessions.indexOf(session)).then(setAgents);
  }, [session, data]);
  return (
    <>
      <h1 class="title" ref={heading} tabIndex={-1}>
        {session.title}
      </h1>
      <p class="lead">{factsOf(session)}</p>
      {agents?.length === 0 && (
        <>
          <FindingIndex findings={session.findings} />
          <OpenAlone session={session} what="This page had no room for its steps." />
        </>
      )}
      {agents?.[0] && <Steps {...props} agents={agents} />}
    </>
  );
}

const OpenAlone = ({ session: { argument }, what }: { session: SessionReport; what: string }) => (
  <p class="hint">
    {what} {argument && "To see all of this one: "}
    {argument && <code>attractor replay {argument} --html session.html</code>}
  </p>
);

/** A finding stays chosen for as long as the step is part of it, so that its buttons hold still. */
function choiceOf(agent: AgentData, n: number, wanted?: Finding): Choice {
  const step = nearest(agent.steps, (each) => each.n - n);
  const covering = agent.findings.filter(({ from, to }) => from <= step.n && step.n <= to);
  const isKept = wanted && agent.findings.includes(wanted) && (covering.includes(wanted) || wanted.step === n);
  return { agent, step, finding: isKept ? wanted : (covering.find((each) => each.step === step.n) ?? covering[0]) };
}

function choiceIn(address: URLSearchParams, agents: AgentData[], { findings }: SessionReport): Choice {
  const agentOf = (id: string | null) => agents.find(({ agentId }) => agentId === id) ?? (agents[0] as AgentData);
  const asked = Number(address.get("step"));
  if (asked) return choiceOf(agentOf(address.get("agent")), asked);
  const [worst] = findings.toSorted((a, b) => gravity(b) - gravity(a));
  return choiceOf(agentOf(worst?.agentId ?? null), worst?.step ?? 1, worst);
}

/** Every finding and every steer, of all agents, in the order that they happened. */
function stopsOf(agents: AgentData[]): Choice[] {
  const stops = agents.flatMap((agent) =>
    agent.findings.flatMap((finding) => {
      const steps = new Set([finding.step, ...(finding.steers ?? []).map(({ step }) => step)]);
      return [...steps].map((n) => choiceOf(agent, n, finding));
    }),
  );
  return stops.sort((a, b) => compare(a, b, agents));
}

const compare = (a: Choice, b: Choice, agents: AgentData[]) =>
  a.agent === b.agent
    ? a.step.n - b.step.n
    : a.step.at - b.step.at || agents.indexOf(a.agent) - agents.indexOf(b.agent);

/** Where each key leads from here. */
function movesFrom(now: Choice, stops: Choice[], agents: AgentData[]): Record<string, Choice | undefined> {
  const { agent, step, finding } = now;
  const beside = (offset: number) => {
    const next = agent.steps[agent.steps.indexOf(step) + offset];
    return next && choiceOf(agent, next.n, finding);
  };
  const here = stops.findIndex((stop) => stop.step === step && stop.finding === finding);
  return {
    ArrowLeft: beside(-1),
    ArrowRight: beside(1),
    n: here >= 0 ? stops[here + 1] : stops.find((stop) => compare(stop, now, agents) > 0),
    p: here >= 0 ? stops[here - 1] : stops.findLast((stop) => compare(stop, now, agents) < 0),
    a: choiceOf(agents[(agents.indexOf(agent) + 1) % agents.length] ?? agent, 1),
  };
}

const BUTTONS = [
  ["p", "« Finding", "Previous finding"],
  ["ArrowLeft", "‹ Step", "Previous step"],
  ["ArrowRight", "Step ›", "Next step"],
  ["n", "Finding »", "Next finding"],
] as const;

function Steps({ session, data, address, agents }: Props & { agents: AgentData[] }) {
  const [choice, setChoice] = useState(() => choiceIn(address, agents, session));
  const stops = useMemo(() => stopsOf(agents), [agents]);
  const panel = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => setChoice(choiceIn(address, agents, session)), [address, agents, session]);
  useLayoutEffect(
    () => replaceAddress(stepLink(session, { agentId: choice.agent.agentId, step: choice.step.n })),
    [choice, session],
  );
  useEffect(() => {
    function onKey({ key, target, altKey, metaKey, ctrlKey }: KeyboardEvent) {
      // Alt with an arrow is the browser's Back.
      if (altKey || metaKey || ctrlKey || target instanceof HTMLInputElement) return;
      setChoice((now) => movesFrom(now, stops, agents)[key] ?? now);
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [agents, stops]);

  const { agent } = choice;
  const moves = movesFrom(choice, stops, agents);
  const selection: Selection = {
    ...choice,
    choose: (n, other = agent, finding = choice.finding) => setChoice(choiceOf(other, n, finding)),
  };
  /** On a phone the lists are below the panel. */
  function reveal(n: number, other?: AgentData, finding?: Finding) {
    selection.choose(n, other, finding);
    if ((panel.current?.getBoundingClientRect().top ?? 0) < 0) panel.current?.scrollIntoView();
  }
  const open = (finding: Finding) =>
    reveal(
      finding.step,
      agents.find(({ agentId }) => agentId === finding.agentId),
      finding,
    );

  return (
    <>
      <Lanes agents={agents} selection={selection} />
      <div class="columns">
        <div class="stack" ref={panel}>
          <div class="moves">
            {BUTTONS.map(([key, text, name]) => (
              <button
                key={key}
                type="button"
                class="button"
                aria-label={name}
                aria-disabled={!moves[key]}
                onClick={() => setChoice(moves[key] ?? choice)}
              >
                {text}
              </button>
            ))}
          </div>
          <StepPanel {...selection} live={data.live} />
        </div>
        <div class="stack">
          <FindingIndex findings={session.findings} chosen={choice.finding} open={open} />
          <StepList {...selection} choose={reveal} />
        </div>
      </div>
      <h2>The shape of the run</h2>
      <div class={agent.geometry ? "columns" : "stack"}>
        <div class="stack">
          {agent.geometry && <Portrait {...selection} />}
          {agent.geometry && <Recurrence {...selection} />}
        </div>
        <Signals {...selection} />
      </div>
      {agent.drawn.length < agent.steps.length && data.sessions.length > 1 && (
        <OpenAlone session={session} what="Portraits are drawn only around the worst loops." />
      )}
    </>
  );
}

interface IndexProps {
  findings: Finding[];
  chosen?: Finding;
  open?: (finding: Finding) => void;
}

const FindingIndex = ({ findings, chosen, open }: IndexProps) => (
  <section class="card list index" aria-label="Findings">
    {findings.length === 0 && <p class="hint">No doubtful claim, weakened test or loop in this session.</p>}
    {findings.map((finding, i) => (
      <button key={i} type="button" class="finding" aria-pressed={finding === chosen} onClick={() => open?.(finding)}>
        <span class="row">
          <Tag finding={finding} />
          <span class="hint">
            {finding.agentId !== null && `${nameOf(finding)}, `}step {finding.step}
          </span>
        </span>
        {(finding !== chosen || !open) && <FindingText finding={finding} />}
      </button>
    ))}
  </section>
);
