// One agent's recent steps and what has been made of them. This is the whole of a session file.
import type { Episode } from "../detection/episodes";
import type { Goal } from "../detection/goal";
import type { SubagentReport } from "../detection/guidance";
import { type Reading, tooFew } from "../detection/healthy";
import { newRun, type RunRecord } from "../detection/problems/run";
import type { Regime } from "../detection/regime";
import type { Step } from "../steps/step";

export interface Identity {
  /** The folder that the session began in. */
  project: string | null;
  sessionId: string;
  /** Null for the main agent. */
  agentId: string | null;
  agentType?: string;
}

export interface RecordedStep extends Step {
  /** The run's regime once this step was taken. */
  regime?: Regime;
}

export interface CheckpointMark {
  id: string;
  step: number;
  at: number;
  /** Why it marks only the trajectory and holds no files. */
  withoutFiles?: string;
}

/** Two approaches that are both still alive, each named by its most typical step. */
export interface Fork {
  /** The latest step when it was found. */
  step: number;
  branches: [string, string];
}

export interface Trajectory extends Identity, Reading {
  /** The client that is using a named session, until it ends. */
  owner?: { clientSessionId: string; pid: number };
  startedAt: number;
  updatedAt: number;
  /** Steps ever recorded. Only the latest are in `steps`. */
  total: number;
  goal?: Goal;
  run: RunRecord;
  /** The shell's folder after the last step. */
  cwd?: string;
  /** The user has spoken since the last step. */
  prompted?: boolean;
  /** The first step after the latest compaction. */
  compacted?: number;
  /** Calls that the client said had failed, and whose batch has not come yet. */
  flagged: string[];
  /** Reports on subagents that this agent has not been given yet. */
  inbox: SubagentReport[];
  /** The perturbations given most recently, so that the next is another. */
  perturbations: string[];
  checkpoints: CheckpointMark[];
  fork?: Fork;
  episodes: Episode[];
  steps: RecordedStep[];
}

/** The project and the id come first, so that a listing can find them in the first bytes of a file. */
export const emptyTrajectory = ({ project, sessionId, agentId, agentType }: Identity): Trajectory => ({
  project,
  sessionId,
  agentId,
  agentType,
  startedAt: 0,
  updatedAt: 0,
  total: 0,
  ...tooFew(0),
  run: newRun(1, 0),
  flagged: [],
  inbox: [],
  perturbations: [],
  checkpoints: [],
  episodes: [],
  steps: [],
});
