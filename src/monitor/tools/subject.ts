// The agent that a tool is asked about.
import { basename } from "node:path";
import { hash, oneLine } from "../../steps/text";
import { type Cell, fileCell, memoryCell } from "../cell";
import { Monitor, type MonitorOptions } from "../monitor";
import { readSession } from "../sessions";
import type { Identity, Trajectory } from "../trajectory";

export interface Subject {
  identity: Identity;
  monitor: Monitor;
  /** False if nothing may be written to disk. */
  stored: boolean;
  /** Where the agent is working. */
  folder: string;
  /** All of the session's. */
  subagents(): Trajectory[];
}

/** Where states go when nothing names a session: one for each folder, which no client writes to. */
export const manualSessionId = (folder: string): string =>
  `manual-${basename(folder)
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, 30)}-${hash(folder).toString(36)}`;

/** Returns a function from a session and an agent to their subject. In memory, it remembers them. */
export function subjectsIn(folder: string, options: MonitorOptions & { persist: boolean }) {
  const remembered = new Map<string, Map<string | null, Cell>>();

  return (sessionId: string, agentId: string | null = null): Subject => {
    const identity = { sessionId, agentId, project: folder };
    const subject = (cell: Cell, subagents: Subject["subagents"]) => {
      return { identity, monitor: new Monitor(cell, options), stored: options.persist, folder, subagents };
    };
    if (options.persist) return subject(fileCell(identity), () => readSession(sessionId)?.subagents ?? []);
    const agents = remembered.get(sessionId) ?? new Map<string | null, Cell>();
    const cell = agents.get(agentId) ?? memoryCell(identity);
    remembered.set(sessionId, agents.set(agentId, cell));
    const subagents = () => [...agents.values()].map((each) => each.read());
    return subject(cell, () => subagents().filter(({ agentId, total }) => agentId !== null && total > 0));
  };
}

/** So that a mistyped id is not answered with an empty trajectory. */
export function requireAgent({ identity: { agentId }, subagents }: Subject): void {
  const known = agentId === null ? [] : subagents().map((subagent) => subagent.agentId);
  if (agentId === null || known.includes(agentId)) return;
  throw new Error(
    `the session has no subagent "${oneLine(agentId, 100)}"; it has ${oneLine(known.join(", ") || "none", 1000)}`,
  );
}
