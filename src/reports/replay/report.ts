// Gathers agents into sessions. A report is plain data, which a page can hold.
import { basename, isAbsolute, relative } from "node:path";
import { savedFolders } from "../../clients/saved";
import { contains } from "../../files/folders";
import { groupBy } from "../../memory/lessons/digest";
import { oneLine } from "../../text/text";
import type { AgentReport } from "./agents";
import { totalCost } from "./cost";
import { type SessionReport, worstFirst } from "./overview";
import type { SessionRecord } from "./records";

export type PricedRecord = Omit<SessionRecord, "agents"> & { agents: AgentReport[] };

/** By session, each of its agents' `AgentSteps` as JSON. */
export type Details = Map<SessionReport, string[]>;

const SHORT_ID = 8;

/** Those that took a step, worst first. */
export function sessionsOf(records: PricedRecord[]): { sessions: SessionReport[]; details: Details } {
  const groups = groupSessions(records).filter(({ agents }) => agents.some(({ steps }) => steps > 0));
  const projectName = projectNames(groups.flatMap(({ repository }) => repository ?? []));
  const shortIds = groupBy(groups, ({ agents }) => agents[0]?.sessionId.slice(0, SHORT_ID) ?? "");
  const clashing = new Set(shortIds.filter((same) => same.length > 1).flat());
  const copies = new Map<string, number>();
  const details: Details = new Map();
  for (const group of groups) {
    const { sessionId, title, startedAt, path } = group.agents[0] as AgentReport;
    const agents = group.agents.filter(({ steps }) => steps > 0);
    const copy = (copies.get(sessionId) ?? 0) + 1;
    copies.set(sessionId, copy);
    const session: SessionReport = {
      id: copy > 1 ? `${sessionId}~${copy}` : sessionId,
      argument: path && argumentFor(path, sessionId, clashing.has(group)),
      project: projectName(group.repository),
      title: group.title ?? title ?? "No prompt",
      request: group.title ? (title ?? undefined) : undefined,
      startedAt,
      steps: agents.reduce((total, { steps }) => total + steps, 0),
      cost: totalCost(group.agents.map(({ cost }) => cost)),
      agents: agents.map(({ agentId, title, steps }) => ({ agentId, title, steps })),
      findings: group.agents.flatMap(({ findings }) => findings).sort((a, b) => a.at - b.at),
    };
    details.set(
      session,
      agents.flatMap(({ detail }) => detail ?? []),
    );
  }
  return { sessions: [...details.keys()].sort(worstFirst), details };
}

/** Older clients save a subagent beside its session, so it is read apart. Its own file has more than its parent's. */
function groupSessions(records: PricedRecord[]): PricedRecord[] {
  const isWhole = ({ agents }: PricedRecord) => agents[0]?.agentId === null;
  const sessions = records.filter(isWhole).map((record) => ({ ...record }));
  const byId = new Map(sessions.map((session) => [session.agents[0]?.sessionId, session]));
  for (const record of records.filter((each) => !isWhole(each))) {
    const parent = byId.get(record.agents[0]?.sessionId);
    if (!parent) sessions.push(record);
    else parent.agents = [...parent.agents, ...record.agents];
  }
  for (const session of sessions) {
    const copies = groupBy(session.agents, ({ agentId }) => agentId ?? "");
    const mainFirst = (a: AgentReport, b: AgentReport) =>
      Number(a.agentId !== null) - Number(b.agentId !== null) || a.startedAt - b.startedAt;
    session.agents = copies.map(fullest).sort(mainFirst);
  }
  return sessions;
}

function fullest(copies: AgentReport[]): AgentReport {
  const longest = copies.reduce((best, next) => (next.steps > best.steps ? next : best));
  if (copies.length === 1) return longest;
  const findings = longest.findings.map((finding) => ({ ...finding, repeated: undefined }));
  return { ...longest, findings, cost: totalCost(copies.map(({ cost }) => cost)) };
}

/** A folder's own name, with its parent's where two projects have the same. */
function projectNames(folders: string[]): (folder: string | null) => string {
  const ending = (folder: string, parts: number) => folder.split(/[\\/]/).filter(Boolean).slice(-parts).join("/");
  const names = groupBy(new Set(folders), (folder) => ending(folder, 1));
  const shared = new Set(names.filter((same) => same.length > 1).flat());
  return (folder) => (folder ? ending(folder, shared.has(folder) ? 2 : 1) : "");
}

/** An id finds only what is in a client's own folder. Null for what cannot be read again. */
function argumentFor(path: string, id: string, clashes: boolean): string | null {
  if (path === "-") return null;
  const isFound = /^[\w-]{8,}$/.test(id) && basename(path).includes(id);
  if (isFound && savedFolders().some((folder) => contains(folder, path))) return clashes ? id : id.slice(0, SHORT_ID);
  const near = relative(process.cwd(), path);
  const shown = oneLine(near.startsWith(".") || near.startsWith("-") || isAbsolute(near) ? path : near, 4096);
  return /^[\w./\\:@~-]+$/.test(shown) ? shown : `'${shown.replaceAll("'", "'\\''")}'`;
}
