// The agent that a tool is asked about.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { hash, oneLine } from "../../steps/text";
import { sessionDir } from "../../store/paths";
import { memoryCell } from "../cell";
import { Monitor, type MonitorOptions } from "../monitor";
import { readSession } from "../sessions";
import type { Identity, Trajectory } from "../trajectory";
import { warmCell } from "./warm-cell";

export interface Subject {
  identity: Identity;
  monitor: Monitor;
  /** Stores all that `work` does in one write. It may be run twice. */
  atOnce<R>(work: (monitor: Monitor) => Promise<R>): Promise<R>;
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

/** Returns a function from a session and an agent to their subject, which it remembers. */
export function subjectsIn(folder: string, options: MonitorOptions & { persist: boolean }) {
  const subjects = new Map<string, Subject>();

  function subagentsOf(sessionId: string): Trajectory[] {
    if (options.persist) return (existsSync(sessionDir(sessionId)) && readSession(sessionId)?.subagents) || [];
    return [...subjects.values()]
      .map(({ monitor }) => monitor.cell.read())
      .filter((each) => each.sessionId === sessionId && each.agentId !== null && each.total > 0);
  }

  function open(identity: Identity): Subject {
    const warm = options.persist ? warmCell(identity) : undefined;
    const monitor = new Monitor(warm ?? memoryCell(identity), options);
    return {
      identity,
      monitor,
      atOnce: (work) => warm?.atOnce((cell) => work(new Monitor(cell, options))) ?? work(monitor),
      stored: options.persist,
      folder,
      subagents: () => subagentsOf(identity.sessionId),
    };
  }

  return (sessionId: string, agentId: string | null = null): Subject => {
    const key = JSON.stringify([sessionId, agentId]);
    const subject = subjects.get(key) ?? open({ sessionId, agentId, project: folder });
    subjects.set(key, subject);
    return subject;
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
