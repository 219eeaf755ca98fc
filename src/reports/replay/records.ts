// Replays one saved session, and keeps of it only the plain data that a report needs.
import type { SessionFiles } from "../../clients/saved";
import type { Steer } from "../../detection/episodes";
import type { Problem } from "../../detection/problems/problems";
import type { AgentEvent } from "../../events/events";
import { projectOf, workTreeOf } from "../../files/projects";
import type { SessionDigest } from "../../memory/lessons/digest";
import { Digester } from "../../memory/lessons/digester";
import { tracedSteps } from "../../monitor/readings";
import type { Trajectory } from "../../monitor/trajectory";
import type { Options, Verdict } from "../../monitor/verdict";
import { withoutPrivate } from "../../redaction/private";
import { safeLine } from "../../redaction/safe-line";
import { type ReplayedAgent, replaySession } from "../../sessions/replay";
import { type Model, onEveryCore } from "../../sessions/threads";
import { clip } from "../../text/text";
import { Collector } from "./collector";
import { type Expense, keyOf, Ledger } from "./cost";
import { type EpisodeReport, episodeReport, type Finding, problemFinding, withEpisodes } from "./findings";
import { markEvidence, removedLine, type ShownStep, shownStep } from "./shown-steps";

export interface RecordOptions extends Pick<Options, "capacity" | "window" | "muted"> {
  /** Nothing before this time is counted, though it is read as evidence. */
  since?: number;
  /** What to gather beyond each agent's verdicts and costs. */
  wants: { findings?: boolean; digest?: boolean; steps?: boolean };
}

export interface AgentSteps {
  steps: ShownStep[];
  goals: { text: string; from: number; vector?: string }[];
}

export interface AgentRecord extends Pick<Trajectory, "sessionId" | "agentId" | "project" | "regime" | "startedAt"> {
  /** The saved session; null for a stored trajectory. */
  path: string | null;
  /** Its opening request. */
  title: string | null;
  steps: number;
  steers: Steer[];
  /** Those that drew a steer. The key is the same in a copy or a fork. */
  episodes: (EpisodeReport & { key: number })[];
  problems: Problem[];
  expenses: Expense[];
  findings: Finding[];
  /** `AgentSteps` as JSON, which takes a fraction of the memory and is what a page holds. */
  detail?: string;
}

export interface SessionRecord {
  /** The name of the client, and its own title for the session, or else the opening request's heading. */
  client?: string;
  title?: string;
  /** The repository that it ran in. */
  repository: string | null;
  agents: AgentRecord[];
  digest?: SessionDigest;
  /** The file held no event at all. */
  empty?: boolean;
  skippedLines: number;
}

const TITLE_CHARS = 200;
const PROMPT_CHARS = 400;

const safePath = (text: string | null) => text && safeLine(text, 300, true);

function identityOf({ sessionId, agentId, project, regime, startedAt, total: steps }: Trajectory) {
  const names = { sessionId: safePath(sessionId) ?? "", agentId: safePath(agentId), project: safePath(project) };
  return { ...names, steps, regime, startedAt };
}

/** A request that is a document, such as a plan, is named by its heading. */
const documentTitle = (request: string) =>
  safeLine(/^(?:.{0,80}\n+)?# (.+)/.exec(withoutPrivate(request))?.[1] ?? "", TITLE_CHARS);

/** Of a very large batch, only the last calls become steps. */
const callsOf = (event: AgentEvent, steps: unknown[]) =>
  event.type === "batch" ? event.calls.slice(event.calls.length - steps.length) : [];

/** One agent's part of a session, as its events pass. */
class Tally {
  readonly ledger = new Ledger();
  readonly shown: AgentSteps = { steps: [], goals: [] };
  /** By step number. */
  readonly calls: { id: string; at: number; removed: string | undefined }[] = [];
  title = "";
  /** Empty if the opening request has none. */
  heading: string | undefined;
  private prompt: string | undefined;

  add(event: AgentEvent, { steps }: Verdict): void {
    this.ledger.add(event, steps);
    const calls = callsOf(event, steps);
    for (const [i, step] of steps.entries())
      this.calls[step.n] = { id: step.id, at: step.at, removed: removedLine(step, calls[i]) };
    // A resumed session may open with "yes" or "2", which names nothing.
    if (event.type === "prompt" && event.text && /^\w{0,8}\W?$/.test(this.title))
      this.title = safeLine(event.text, TITLE_CHARS);
    if (event.type === "prompt" && event.text) this.heading ??= documentTitle(event.text);
  }

  show(event: AgentEvent, { steps, green }: Verdict, { goal, project }: Trajectory): void {
    if (event.type === "prompt" && event.text) this.prompt = safeLine(event.text, PROMPT_CHARS);
    const calls = callsOf(event, steps);
    for (const [i, step] of steps.entries()) {
      const shown = shownStep(step, calls[i]);
      if (project && project.length > 1) shown.label = shown.label.replaceAll(`${project}/`, "");
      if (green && i === steps.length - 1) shown.checkpoint = true;
      if (this.prompt) shown.prompt = this.prompt;
      this.shown.steps.push(shown);
      this.prompt = undefined;
    }
    if (goal && goal.from !== this.shown.goals.at(-1)?.from)
      this.shown.goals.push({ text: clip(goal.text, PROMPT_CHARS), from: goal.from });
  }
}

export async function recordSession(files: SessionFiles, options: RecordOptions, model: Model): Promise<SessionRecord> {
  const { since = 0, wants, ...monitoring } = options;
  const inPeriod = ({ at }: { at: number }) => at === 0 || at >= since;
  const tallies = new Map<string | null, Tally>();
  const collector = wants.findings ? new Collector() : undefined;
  const digester = wants.digest ? new Digester() : undefined;
  let skippedLines = 0;
  const { info, client, title, agents } = await replaySession(files, {
    ...monitoring,
    model,
    onUnreadable: () => skippedLines++,
    onEvent(event, verdict, trajectory) {
      const tally = tallies.get(event.agentId) ?? new Tally();
      tallies.set(event.agentId, tally);
      tally.add(event, verdict);
      if (wants.steps) tally.show(event, verdict, trajectory);
      collector?.add(event, verdict, trajectory);
      if (inPeriod(event)) digester?.add(event, verdict.steps);
    },
  });

  const collected = collector?.findings();

  function agentRecord({ path, trajectory, episodes, problems }: ReplayedAgent): AgentRecord {
    const { agentId } = trajectory;
    const { ledger, calls, shown, title } = tallies.get(agentId) ?? new Tally();
    const timeAt = (step: number) => ({ at: calls[step]?.at ?? 0 });
    const keyAt = (step: number, what: string) => keyOf(`${what} ${calls[step]?.at} ${calls[step]?.id}`);
    const reports = episodes.flatMap(episodeReport);
    const gathered = collected?.filter((finding) => finding.agentId === agentId);
    const endings = problems.flatMap(problemFinding).filter(({ group }) => group === "ending");
    const findings = gathered ? withEpisodes([...gathered, ...endings], reports, agentId) : [];
    for (const finding of findings.filter(({ kind }) => kind === "weakened-tests"))
      finding.removed = finding.evidence.map((n) => calls[n]?.removed).find(Boolean);
    markEvidence(shown.steps, findings);
    return {
      ...identityOf(trajectory),
      path,
      title: title || null,
      steers: episodes.flatMap(({ steers }) => steers),
      episodes: reports
        .filter(({ to }) => inPeriod(timeAt(to)))
        .map((episode) => ({ ...episode, key: keyAt(episode.spokenAt, "episode") })),
      problems,
      expenses: ledger.expenses.filter(inPeriod),
      findings: findings
        .filter(({ to }) => inPeriod(timeAt(to)))
        .map((each) => ({
          ...each,
          ...timeAt(each.step),
          key: keyAt(each.step, each.name),
          agentId: safePath(agentId),
        })),
      detail: wants.steps ? JSON.stringify(shown) : undefined,
    };
  }

  const folder = wants.findings ? info.project : null;
  const project = folder && projectOf(folder);
  const sessionId = safePath(info.sessionId) ?? "";
  const digest = digester?.digest({ sessionId, project, workTree: folder && workTreeOf(folder) }, title);
  return {
    client,
    title: title ? safeLine(title, TITLE_CHARS) : tallies.get(info.agentId)?.heading || undefined,
    repository: safePath(project),
    agents: agents.filter(({ trajectory }) => inPeriod({ at: trajectory.updatedAt })).map(agentRecord),
    digest,
    empty: tallies.size === 0,
    skippedLines,
  };
}

export const recordSessions = onEveryCore("replay", recordSession);

/** A session that the hooks recorded, in the same shape. It knows its latest steps only, and no output or costs. */
export function storedRecord(trajectories: Trajectory[], problems: Problem[]): SessionRecord {
  const agents = trajectories.map((trajectory): AgentRecord => {
    const { agentId, goal, checkpoints, episodes } = trajectory;
    const steps = tracedSteps(trajectory).map((step) => ({
      ...shownStep(step),
      vector: step.vector,
      checkpoint: checkpoints.find((mark) => mark.step === step.n)?.id,
      prompt: step.n === goal?.from ? clip(goal.text, PROMPT_CHARS) : undefined,
    }));
    const own = problems.filter((problem) => problem.agentId === agentId);
    const findings = withEpisodes(own.flatMap(problemFinding), episodes.flatMap(episodeReport), agentId);
    markEvidence(steps, findings);
    const goals = goal ? [{ text: clip(goal.text, PROMPT_CHARS), from: goal.from, vector: goal.vector }] : [];
    return {
      ...identityOf(trajectory),
      ...{ path: null, steers: [], episodes: [], problems: own, expenses: [] },
      title: goal ? clip(goal.text, TITLE_CHARS) : null,
      findings: findings.map((each) => ({ ...each, at: steps.find(({ n }) => n === each.step)?.at ?? 0 })),
      detail: JSON.stringify({ steps, goals } satisfies AgentSteps),
    };
  });
  const folder = trajectories[0]?.project ?? null;
  return { repository: safePath(folder && projectOf(folder)), agents, skippedLines: 0 };
}
