// The library. Importing it reads nothing and starts nothing; the heavier parts load when they are first called.

import type { Checkpoint } from "./checkpoints/repository";
import type { Restored, RestoreOptions } from "./checkpoints/restore";
import type { Progress } from "./embedding/install";
import type { Replay } from "./library/replay";

export type { Preview } from "./checkpoints/preview";
export type { Problem } from "./detection/problems/problems";
export { type Action, REGIMES, type Regime } from "./detection/regime";
export { modelInstalled } from "./embedding/model";
export { type AgentMonitor, createMonitor, type MonitorOptions, type Outcome, type ToolCall } from "./library/monitor";
export * from "./memory/index";
export type { Mode } from "./settings/settings";
export type { ToolName, ToolResult } from "./tools/tools";
export type { Checkpoint, Progress, Replay, Restored, RestoreOptions };

/** Fetches the embedding model and its runtime, unless they are there. Nothing else in the library downloads. */
export const installModel = async (onProgress?: (progress: Progress) => void): Promise<void> =>
  (await import("./embedding/install")).installModel(onProgress);

/** Analyses a saved session, or a folder of them: one result for each agent. It stores nothing. */
export const replay = async (path: string): Promise<Replay[]> => (await import("./library/replay")).replay(path);

/** Those of the work tree that `folder` is in, oldest first. */
export const listCheckpoints = async (folder?: string): Promise<Checkpoint[]> =>
  (await import("./checkpoints/restore")).listCheckpoints(folder);

/** Puts the files back as they were at a checkpoint, if `confirm` agrees to the changes. */
export async function restoreCheckpoint(id: string, options: RestoreOptions): Promise<Restored> {
  if (typeof id !== "string") throw new Error("the checkpoint's id must be text");
  if (typeof options?.confirm !== "function") {
    throw new Error("the options must have `confirm`, a function that returns true to go ahead with the changes");
  }
  return (await import("./checkpoints/restore")).restoreCheckpoint(id, options);
}
