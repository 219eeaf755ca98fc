// One agent's recent steps and what has been made of them. This is the whole of a session file.
import * as z from "zod/mini";
import { episodeSchema } from "../detection/episodes";
import { goalSchema } from "../detection/goal";
import { TOO_FEW } from "../detection/healthy";
import { REGIMES } from "../detection/regime";
import * as field from "../files/fields";
import type { Format } from "../files/stored-file";
import { isStep, type Step } from "../steps/step";

const checkpointSchema = z.object({
  id: field.text,
  step: field.number,
  at: field.number,
  /** Why it marks only the trajectory and holds no files. */
  withoutFiles: field.optionalText,
});

const trajectorySchema = z.object({
  // First, so that a listing can find a project's sessions from the first bytes of each file.
  project: z.nullable(field.text),
  sessionId: field.text,
  agentId: z.nullable(field.text),
  agentType: field.optionalText,
  /** The client that is using a named session, until it ends. */
  owner: z.optional(z.object({ clientSessionId: field.text, pid: field.number })),
  startedAt: field.number,
  updatedAt: field.number,
  /** Steps ever recorded. Only the latest are in `steps`. */
  total: field.number,
  regime: z.enum(REGIMES),
  reason: field.text,
  goal: z.optional(goalSchema),
  /** The user has spoken since the last step. */
  prompted: z.optional(z.boolean()),
  /** The agent has stopped since its last step. */
  stopped: z.optional(z.boolean()),
  /** Calls that the client flagged as errors, and whose batch has not come yet. */
  flagged: field.texts,
  /** Reports on subagents that this agent has not been given yet. */
  inbox: field.texts,
  /** A claim of success that the last run contradicts. */
  claim: z.optional(z.object({ step: field.number, finding: field.text })),
  /** The run whose contradiction the agent was last told of. */
  claimTold: z.optional(field.number),
  /** Why the agent was halted. */
  halted: field.optionalText,
  /** The perturbations given most recently, so that the next is another. */
  perturbations: field.texts,
  checkpoints: z.array(checkpointSchema),
  episodes: z.array(episodeSchema),
  steps: z.custom<Step[]>((steps) => Array.isArray(steps) && steps.every(isStep)),
});

export type Trajectory = z.infer<typeof trajectorySchema>;
export type CheckpointMark = z.infer<typeof checkpointSchema>;
export type Identity = Pick<Trajectory, "project" | "sessionId" | "agentId" | "agentType">;

export const TRAJECTORY_FORMAT: Format<Trajectory> = { version: 1, schema: trajectorySchema };

export const emptyTrajectory = ({ project, sessionId, agentId, agentType }: Identity): Trajectory => ({
  project,
  sessionId,
  agentId,
  agentType,
  startedAt: 0,
  updatedAt: 0,
  total: 0,
  ...TOO_FEW,
  flagged: [],
  inbox: [],
  perturbations: [],
  checkpoints: [],
  episodes: [],
  steps: [],
});
