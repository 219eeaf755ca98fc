// One session in the terminal: what was asked, and what went wrong, in the order that it happened.
import { stepList } from "../../detection/wording";
import { quote } from "../../text/text";
import type { Finding } from "../replay/findings";
import type { SessionReport } from "../replay/overview";
import type { AgentSteps } from "../replay/records";
import type { ShownStep } from "../replay/shown-steps";
import { costLine, day, dotted, howOften, many, shortId } from "../wording";
import { colors } from "./colors";
import { faint, findingText, item } from "./replay";
import { paragraph } from "./terminal";

/** Of more requests than this, only the first and those that led to a finding are told. */
const MAX_REQUESTS = 12;
const MAX_QUOTED_LINES = 8;
const INDENT = " ".repeat(8);

const atStep = (n: number, text: string) => item(`${String(n).padStart(6)}  `, text);

/** `details` are those of the session's agents, in their order. */
export function storyView(session: SessionReport, details: AgentSteps[], page?: string): string {
  const { id, title, project, startedAt, cost, agents, findings } = session;
  const stepsOf = (agentId: string | null) =>
    details[agents.findIndex((each) => each.agentId === agentId)]?.steps ?? [];
  const subagents = agents.filter(({ agentId }) => agentId !== null).length;
  const facts = dotted(
    project,
    day(startedAt),
    costLine(cost),
    subagents > 0 && many(subagents, "subagent"),
    shortId(id),
  );

  const requests = stepsOf(null).filter(({ prompt }) => prompt);
  const ledToFinding = new Set(findings.map(({ at }) => requests.findLast((request) => request.at <= at)));
  const told = requests.filter((each, i) => requests.length <= MAX_REQUESTS || i === 0 || ledToFinding.has(each));
  const isQuoted = ({ prompt = "" }: ShownStep) =>
    findings.some(({ said }) => said && prompt.startsWith(said.slice(0, -1)));
  const entries = [
    ...told
      .filter((request) => !isQuoted(request))
      .map(({ n, at, prompt = "" }) => ({ n, at, text: atStep(n, `You asked: ${quote(prompt, 160)}`) })),
    ...findings.map((each) => ({ n: each.step, at: each.at, text: findingEntry(each, stepsOf(each.agentId)) })),
  ].sort((a, b) => a.at - b.at || a.n - b.n);

  const left = requests.length > told.length && `${many(requests.length - told.length, "other request")} left out.`;
  return [
    `${colors.bold(paragraph(title))}\n${faint(facts)}`,
    paragraph(verdictOf(findings)),
    entries.length > 0 && [colors.dim("  Step"), ...entries.map(({ text }) => text)].join("\n"),
    (left || !page) &&
      faint([left, !page && "Add --html session.html for a page with every step."].filter(Boolean).join(" ")),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function verdictOf(findings: Finding[]): string {
  const standing = findings.filter(({ group, settled }) => (group === "doubt" && !settled) || group === "ending");
  const loops = findings.filter(({ group }) => group === "loop").length;
  const names = [...new Set(standing.map(({ name }) => name.toLowerCase()))];
  if (loops > 0) names.push(`went in circles ${howOften(loops)}`);
  if (names.length > 0) return `${colors.bold("Worth a look:")} the agent ${names.join("; ")}.`;
  const isClean = findings.every(({ group }) => group !== "doubt");
  return isClean ? "No doubtful claim, weakened test or loop." : "What was doubtful was put right later.";
}

function findingEntry(finding: Finding, steps: ShownStep[]): string {
  const { agentId, step, evidence, group } = finding;
  const who = agentId === null ? "" : `Subagent ${shortId(agentId)}: `;
  const shown = group === "stepped-in" ? [] : steps.filter(({ n }) => evidence.includes(n));
  const telling = shown.findLast(({ diff }) => diff) ?? shown.findLast(({ output }) => output);
  const lines = (telling?.diff ?? telling?.output)?.split("\n") ?? [];
  const quoted = lines.length > MAX_QUOTED_LINES ? [...lines.slice(0, MAX_QUOTED_LINES), "…"] : lines;
  return [
    atStep(step, who + findingText(finding)),
    evidence.length > 1 && faint(`Seen in ${stepList(evidence)}.`, INDENT),
    telling && faint(`Step ${telling.n}: ${telling.label}`, INDENT),
    ...quoted.map((line) => faint(line, `${INDENT}│ `)),
  ]
    .filter(Boolean)
    .join("\n");
}
