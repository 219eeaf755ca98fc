import { stepList } from "../../detection/guidance";
import { count, oneLine } from "../../text/text";
import { fixed } from "../figures";
import type { SessionStatus } from "../status";
import { colors } from "./colors";
import { inRegimeColour, paragraph } from "./terminal";

type Agent = SessionStatus["agents"][number];

const OUTCOMES = { fixed: "fixed", "moved-on": "the work moved on", "new-goal": "the user set a new goal" };

export function statusView(status: SessionStatus, notes: string[]): string {
  const [main, ...subagents] = status.agents;
  const problems = status.problems.filter(({ kind }) => kind !== "trouble").map(({ text }) => text);
  const unresolved = status.problems.filter(
    ({ kind, agentId }) => kind === "trouble" && !status.agents.find((agent) => agent.agentId === agentId)?.troubled,
  );
  return [
    colors.dim(
      `Session ${oneLine(status.sessionId, 200)}${status.project ? ` in ${oneLine(status.project, 200)}` : ""}`,
    ),
    ...(main ? agentLines(main, "") : []),
    ...subagents.flatMap((agent) => [
      "",
      colors.dim(`Subagent ${oneLine(`${agent.agentId} (${agent.agentType ?? "unnamed"})`, 120)}`),
      ...agentLines(agent, "  "),
    ]),
    ...[...problems, ...unresolved.map(({ text }) => `Unresolved: ${text}`)].map(
      (text) => `\n${colors.red(paragraph(text))}`,
    ),
    ...notes.map((note) => `\n${colors.yellow(paragraph(note))}`),
  ].join("\n");
}

function agentLines(agent: Agent, indent: string): string[] {
  const lambda = agent.lambda === null ? "λ not yet measured" : `λ ${fixed(agent.lambda, 3)}`;
  const pending = agent.pending > 0 ? ` (${agent.pending} to embed)` : "";
  const checkpoint = agent.checkpoints.at(-1);
  const lines = [
    `${colors.bold(inRegimeColour(agent.regime))}  ${lambda}  ${count(agent.steps, "step")}${pending}`,
    agent.troubled ? `${agent.reason} (${stepList(agent.evidence)})` : agent.reason,
    `Action: ${agent.action}. ${agent.prescription}`,
    agent.goal && `Goal: ${oneLine(agent.goal, 160)}`,
    checkpoint &&
      `Checkpoint: ${checkpoint.id} at step ${checkpoint.step}${checkpoint.withoutFiles ? `, trajectory only (${checkpoint.withoutFiles})` : ""}`,
    ...agent.steers.map(({ step, regime, level, outcome }) => {
      const followed = outcome
        ? `${OUTCOMES[outcome.outcome]} ${count(outcome.step - step, "step")} later`
        : "unresolved";
      return `Steer at step ${step}: ${inRegimeColour(regime)}, notice ${level}; ${followed}.`;
    }),
  ];
  return lines.flatMap((line) => (line ? [paragraph(line, indent)] : []));
}
