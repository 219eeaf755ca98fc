// Rebuilds a trajectory from the end of its saved session, for hooks that may store nothing.
import { statSync } from "node:fs";
import type { HookCall } from "../clients/client";
import { readSaved } from "../clients/saved";
import type { Monitor } from "../monitor/monitor";

// Most of a transcript is the client's bookkeeping, so this is often no more than fifty steps.
const TAIL_BYTES = 4 * 1024 * 1024;

/** Stops before the hook's own events: the file lags, so it may or may not hold them. */
export async function catchUp(monitor: Monitor, { transcript, agentId, events }: HookCall): Promise<void> {
  const size = transcript && statSync(transcript, { throwIfNoEntry: false })?.size;
  if (!transcript || !size) return;
  const unseen = events.flatMap((event) => (event.type === "batch" ? event.calls.map(({ id }) => id) : []));
  for await (const event of readSaved(transcript, { start: Math.max(0, size - TAIL_BYTES) })) {
    if (event.type === "session" || event.type === "title" || event.type === "final" || event.agentId !== agentId)
      continue;
    if (event.type === "batch" && event.calls.some(({ id }) => unseen.includes(id))) break;
    await monitor.observe(event);
  }
}
