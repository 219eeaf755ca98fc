// The agent that a tool is asked about.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { sessionDir } from "../files/paths";
import { Monitor, type MonitorOptions } from "../monitor/monitor";
import { trajectoryInMemory } from "../monitor/store";
import type { Identity, Trajectory } from "../monitor/trajectory";
import { readSession } from "../sessions/sessions";
import { trajectoryFile } from "../sessions/trajectory-file";
import type { Settings } from "../settings/settings";
import { hash, oneLine } from "../text/text";

export interface Target {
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

/** Whether new steps may be written to disk. If not, they are judged in memory. */
export const keepsSteps = ({ persist, mode }: Pick<Settings, "persist" | "mode">): boolean => persist && mode !== "off";

/** Returns a function from a session and an agent to their target, which it remembers. */
export function targetsIn(folder: string, options: MonitorOptions & { persist: boolean }) {
  const targets = new Map<string, Target>();

  function subagentsOf(sessionId: string): Trajectory[] {
    if (options.persist) return (existsSync(sessionDir(sessionId)) && readSession(sessionId)?.subagents) || [];
    return [...targets.values()]
      .map(({ monitor }) => monitor.store.read())
      .filter((each) => each.sessionId === sessionId && each.agentId !== null && each.total > 0);
  }

  function open(identity: Identity): Target {
    const parent = identity.agentId === null ? undefined : targetFor(identity.sessionId).monitor;
    const monitor = new Monitor(
      options.persist ? trajectoryFile(identity) : trajectoryInMemory(identity),
      options,
      parent,
    );
    return {
      identity,
      monitor,
      stored: options.persist,
      folder,
      subagents: () => subagentsOf(identity.sessionId),
    };
  }

  function targetFor(sessionId: string, agentId: string | null = null): Target {
    const key = JSON.stringify([sessionId, agentId]);
    const target = targets.get(key) ?? open({ sessionId, agentId, project: folder });
    targets.set(key, target);
    return target;
  }
  return targetFor;
}

/** So that a mistyped id is not answered with an empty trajectory. */
export function requireAgent({ identity: { agentId }, subagents }: Target): void {
  const known = agentId === null ? [] : subagents().map((subagent) => subagent.agentId);
  if (agentId === null || known.includes(agentId)) return;
  throw new Error(
    `the session has no subagent "${oneLine(agentId, 100)}"; it has ${oneLine(known.join(", ") || "none", 1000)}`,
  );
}
