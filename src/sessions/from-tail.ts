// Rebuilds a trajectory from the end of its transcript, for hooks that may store nothing.
import { statSync } from "node:fs";
import { readTranscript } from "../clients/claude-code/transcript";
import { Monitor, type MonitorOptions } from "../monitor/monitor";
import { type TrajectoryStore, trajectoryInMemory } from "../monitor/store";
import type { Identity } from "../monitor/trajectory";

// Most of a transcript is the client's bookkeeping, so this is often no more than fifty steps.
const TAIL_BYTES = 4 * 1024 * 1024;

/** Stops before the calls in `unseen`: the transcript lags, so it may or may not hold the hook's own batch. */
export async function trajectoryFromTail(
  path: string | undefined,
  identity: Identity,
  options: MonitorOptions,
  unseen: string[],
): Promise<TrajectoryStore> {
  const monitor = new Monitor(trajectoryInMemory(identity), options);
  const size = path && statSync(path, { throwIfNoEntry: false })?.size;
  if (!path || !size) return monitor.store;
  for await (const event of readTranscript(path, { start: Math.max(0, size - TAIL_BYTES) })) {
    if (event.type === "session" || event.agentId !== identity.agentId) continue;
    if (event.type === "batch" && event.calls.some(({ id }) => unseen.includes(id))) break;
    await monitor.observe(event);
  }
  return monitor.store;
}
