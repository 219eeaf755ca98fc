// What goes into a monitor, and what comes out.
import type { Steer } from "../detection/episodes";
import type { KnownTrap } from "../detection/evidence/evidence";
import type { SubagentReport } from "../detection/guidance";
import type { Problem } from "../detection/problems/problems";
import type { RunRecord } from "../detection/problems/run";
import type { AgentEvent } from "../events/events";
import type { Settings } from "../settings/settings";
import type { RecordedStep } from "./trajectory";

/** A subagent has ended. Its own monitor makes this event, for its parent's. */
export interface SubagentEnd {
  type: "subagent-end";
  at: number;
  run: RunRecord;
  report?: SubagentReport;
}

/** The user says that the latest steer's trouble is none, or takes that back. */
export interface Mute {
  type: "mute";
  at: number;
  undo?: boolean;
}

export type MonitorEvent = AgentEvent | SubagentEnd | Mute;

export interface Options extends Pick<Settings, "mode" | "capacity" | "window"> {
  muted?: string[];
  traps?: KnownTrap[];
  /** A subagent that a steer may suggest. */
  helper?: string;
  /** The client's run that the events come from. Another id than before begins a new run. */
  client?: { runId: string; pid?: number };
}

/** The evidence at one step. An episode keeps only its last. */
export interface Sighting {
  step: number;
  finding: string;
  evidence: number[];
}

export interface Verdict {
  /** The steps that were recorded. */
  steps: RecordedStep[];
  sightings: Sighting[];
  steer?: Steer;
  /** All that the agent is to be told: the steer, reports on subagents, or a doubt about its final message. */
  tell: string[];
  /** One line for the user, with each steer. */
  notice?: string;
  /** Why the agent is to be halted. */
  halt?: string;
  /** Tests passed after edits, and nothing has changed since: a state worth keeping. */
  green: boolean;
  /** After a final message: this agent's problems. */
  problems?: Problem[];
  /** For the parent, once a subagent has ended. */
  ended?: SubagentEnd;
}

export const silence = (): Verdict => ({ steps: [], sightings: [], tell: [], green: false });

export const speaks = ({ mode }: Pick<Options, "mode">): boolean => mode === "steer" || mode === "halt";
