// Rebuilds a trajectory from the end of its transcript, for hooks that may store nothing.
import { statSync } from "node:fs";
import { readTranscript } from "../steps/transcript";
import { type Cell, memoryCell } from "./cell";
import { Monitor, type MonitorOptions } from "./monitor";
import type { Identity } from "./trajectory";

// Most of a transcript is the client's bookkeeping, so this is often no more than fifty steps.
const TAIL_BYTES = 4 * 1024 * 1024;

/** Stops before the calls in `unseen`: the transcript lags, so it may or may not hold the hook's own batch. */
export async function cellFromTail(
  path: string | undefined,
  identity: Identity,
  options: MonitorOptions,
  unseen: string[],
): Promise<Cell> {
  const monitor = new Monitor(memoryCell(identity), options);
  const size = path && statSync(path, { throwIfNoEntry: false })?.size;
  if (!path || !size) return monitor.cell;
  for await (const event of readTranscript(path, { start: Math.max(0, size - TAIL_BYTES) })) {
    if (event.type === "session" || event.agentId !== identity.agentId) continue;
    if (event.type === "batch" && event.calls.some(({ id }) => unseen.includes(id))) break;
    await monitor.observe(event);
  }
  return monitor.cell;
}
