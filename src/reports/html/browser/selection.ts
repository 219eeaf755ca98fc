// A session's agents, and the chosen step, which every chart shows and can change.
import type { Finding } from "../../replay/findings";
import type { SessionReport } from "../../replay/overview";
import type { ShownStep } from "../../replay/shown-steps";
import type { AgentDetail, Geometry } from "../geometry";

export type StepData = ShownStep & Partial<Geometry["steps"][number]>;

export interface AgentData extends AgentDetail {
  agentId: string | null;
  title: string | null;
  total: number;
  steps: StepData[];
  /** Those that have a place in the portrait. */
  drawn: StepData[];
  findings: Finding[];
}

export interface Choice {
  agent: AgentData;
  step: StepData;
  /** The one that the step is being read for. */
  finding?: Finding;
}

export interface Selection extends Choice {
  /** Goes to the nearest step that the page has. */
  choose(n: number, agent?: AgentData, finding?: Finding): void;
}

/** Of the session at this position in the report. None if the page had no room for its steps. */
export async function loadDetails(position: number): Promise<AgentDetail[]> {
  const block = document.getElementById(`steps-${position}`);
  const text = block?.textContent ?? "[]";
  return JSON.parse(block?.getAttribute("type") === "application/gzip" ? await unpack(text) : text);
}

/** Not through a Blob, which goes by way of another process: a search unpacks thousands. */
async function unpack(base64: string): Promise<string> {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i));
  const { readable, writable } = new DecompressionStream("gzip");
  const writer = writable.getWriter();
  const [text] = await Promise.all([new Response(readable).text(), writer.write(bytes), writer.close()]);
  return text;
}

export async function loadAgents(session: SessionReport, position: number): Promise<AgentData[]> {
  return (await loadDetails(position)).flatMap((detail, i) => {
    const { agentId = null, title = null, steps: total = 0 } = session.agents[i] ?? {};
    const figures = new Map(detail.geometry?.steps.map((each) => [each.n, each]));
    const steps: StepData[] = detail.steps.map((step) => ({ ...step, ...figures.get(step.n) }));
    const findings = session.findings.filter((finding) => finding.agentId === agentId);
    const drawn = steps.filter(({ point }) => point);
    return steps.length > 0 ? [{ ...detail, agentId, title, total, steps, drawn, findings }] : [];
  });
}

export const steersOf = ({ findings }: AgentData) => findings.flatMap(({ steers = [] }) => steers);

export const goalAt = ({ agent, step }: Choice) => agent.geometry?.goals.findLast(({ from }) => from <= step.n);

export const nameOf = ({ agentId }: { agentId: string | null }): string =>
  agentId === null ? "Main agent" : `Subagent ${agentId}`;

export const regimeOf = ({ regime = "UNKNOWN" }: StepData) => regime;
