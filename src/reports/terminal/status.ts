// A session in the terminal: the verdict, the regime, what changed, how each check ended, and the steers.
import { aboutAgent, stepList } from "../../detection/wording";
import { isWithin } from "../../steps/paths";
import { code, count, oneLine } from "../../text/text";
import { fixed } from "../figures";
import { problemList } from "../problems";
import type { SessionStatus } from "../status";
import { colors } from "./colors";
import { inRegimeColour, paragraph } from "./terminal";

type Agent = SessionStatus["agents"][number];

const OUTCOMES = { fixed: "fixed", "moved-on": "the work moved on", "new-goal": "the user set a new goal" };
const MAX_FILES = 6;
const MAX_CHECKS = 8;

export function statusView(status: SessionStatus, notes: string[]): string {
  const [main, ...subagents] = status.agents;
  const where = status.project ? ` in ${oneLine(status.project, 200)}` : "";
  const sections = [
    verdictLines(status),
    main ? agentLines(main, "", status.runFrom) : [],
    workLines(status),
    ...subagents.map((agent) => [
      colors.dim(`Subagent ${oneLine(`${agent.agentId} (${agent.agentType ?? "unnamed"})`, 120)}`),
      ...agentLines(agent, "  ", 1),
    ]),
    notes.map((note) => colors.yellow(paragraph(note))),
    [colors.dim(`Session ${oneLine(status.sessionId, 200)}${where}`)],
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n");
}

function verdictLines({ problems, working }: SessionStatus): string[] {
  if (problems.length === 0) {
    return [
      colors.green(
        paragraph(
          working ? "The agent is at work, and no problem has shown so far." : "No problems were found in this run.",
        ),
      ),
    ];
  }
  const opening = working ? "The agent is at work, and so far has" : "This run needs a look: it has";
  return [
    colors.bold(colors.red(paragraph(`${opening} ${problemList(problems)}.`))),
    ...problems.map(({ kind, agentId, step, text }) => {
      const place = `${agentId === null ? "" : `subagent ${oneLine(agentId, 24)}, `}step ${step}`;
      return paragraph(`${colors.red(kind)} ${colors.dim(`(${place})`)} ${text}`, "  ");
    }),
  ];
}

function agentLines(agent: Agent, indent: string, runFrom: number): string[] {
  const { lambda, returnDistance, fork } = agent;
  const figures = [
    colors.bold(inRegimeColour(agent.regime)),
    lambda === null ? "λ not yet measured" : `λ ${fixed(lambda, 3)}`,
    returnDistance !== null && `return distance ${fixed(returnDistance, 2)}`,
    count(agent.steps, "step") + (runFrom > 1 ? ` (this run from step ${runFrom})` : ""),
  ];
  const checkpoint = agent.checkpoints.at(-1);
  const lines = [
    figures.filter(Boolean).join("  "),
    agent.troubled ? `${aboutAgent(agent.reason)} (${stepList(agent.evidence)})` : agent.reason,
    agent.troubled && `Action: ${agent.action}. ${agent.prescription}`,
    fork &&
      `Fork: at step ${fork.step} the work was split between ${fork.branches.map((branch) => code(branch)).join(" and ")}.`,
    agent.goal && `Goal: ${oneLine(agent.goal, 160)}`,
    checkpoint &&
      `Checkpoint: ${checkpoint.id} at step ${checkpoint.step}${checkpoint.withoutFiles ? `, trajectory only (${checkpoint.withoutFiles})` : ""}`,
    ...agent.steers.flatMap(({ step, regime, level, outcome, muted }) => {
      let followed = outcome
        ? `${OUTCOMES[outcome.outcome]} ${count(outcome.step - step, "step")} later`
        : "unresolved";
      if (muted) followed = "muted";
      return step < runFrom ? [] : `Steer at step ${step}: ${inRegimeColour(regime)}, notice ${level}; ${followed}.`;
    }),
  ];
  return lines.flatMap((line) => (line ? [paragraph(line, indent)] : []));
}

function workLines({ changed, checks, project, steps }: SessionStatus): string[] {
  if (steps === 0) return [];
  const root = project?.replaceAll("\\", "/") ?? "";
  const relative = (path: string) => oneLine(root && isWithin(root, path) ? path.slice(root.length + 1) : path, 120);
  const more = changed.length > MAX_FILES ? ` and ${changed.length - MAX_FILES} more` : "";
  const files =
    changed.length > 0
      ? `Changed: ${changed.slice(-MAX_FILES).map(relative).join(", ")}${more}`
      : "No file was changed.";
  const rows = checks.slice(-MAX_CHECKS).map(({ command, folder, outcome, counts, step, agentId, stale }) => {
    const totals = counts?.unit === "tests" ? ` (${counts.passed} passed, ${counts.failed} failed)` : "";
    const ended =
      { ok: colors.green("passed"), failed: colors.red("failed") }[outcome as string] ?? "gave no clear result";
    const place = folder && relative(folder) ? ` in ${relative(folder)}` : "";
    const when = `at ${agentId === null ? "" : "a subagent's "}step ${step}${stale ? ", before the last change" : ""}`;
    return paragraph(`${code(command)}${place} ${ended}${totals} ${when}`, "  ");
  });
  return [paragraph(files), rows.length > 0 ? "Checks:" : "No tests, linter or build were seen to run.", ...rows];
}
