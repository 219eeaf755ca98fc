// The memory's part of a hook: queues the session, starts the job that ingests whatever has ended or was missed,
// and gives a starting session what is known.

import type { HookCall } from "../clients/client";
import type { AgentEvent } from "../events/events";
import { logError } from "../files/log";
import { changeQueue, isReady } from "../memory/ingest/queue";
import { canPropose, isExcluded, type MemorySettings, memorySettings } from "../memory/settings";
import { currentSessionId } from "../sessions/session-name";
import type { Settings } from "../settings/settings";
import { startJob } from "./background";

const log = (error: unknown) => logError("memory", error);

/**
 * For a session's start or end, or a compaction. Resolves to the block to give the agent, if the user has asked for
 * that. Never throws: the monitor's part of the hook does not depend on the memory's.
 */
export async function tellMemory(call: HookCall, settings: Settings, event: AgentEvent): Promise<string | undefined> {
  const memory = memorySettings(settings.memory, log);
  if (event.type !== "compaction") await enqueue(call, settings, memory, event);
  // A resumed conversation still holds the block that it began with.
  const isFresh = event.type === "compaction" || (event.type === "start" && !event.resumed);
  if (!memory.context || !isFresh || call.agentId !== null) return undefined;
  try {
    return await (await import("../memory/context/context")).startingContext(call.project ?? undefined, log);
  } catch (error) {
    return void log(error);
  }
}

async function enqueue(call: HookCall, settings: Settings, memory: MemorySettings, event: AgentEvent): Promise<void> {
  const { transcript, project } = call;
  const now = event.at;
  const isWanted = memory.passive && (memory.headless || !call.headless) && !isExcluded(memory, project);
  if (!settings.persist || !isWanted || !transcript) return;
  try {
    const sessionId = currentSessionId(call.sessionId) ?? call.sessionId;
    const client = call.pid;
    const entries = await changeQueue((entries) => {
      const known = entries.find((entry) => entry.transcript === transcript);
      const since = known?.since ?? (event.type === "start" && event.resumed ? now : 0);
      const holder = event.type === "start" ? client : null;
      // A client runs one session at a time, so any other that it held is over.
      const others = entries.flatMap((entry) =>
        entry === known ? [] : { ...entry, holder: entry.holder === client ? null : entry.holder },
      );
      return [...others, { transcript, sessionId, project, since, heardAt: now, holder, heldAt: now, failures: 0 }];
    });
    const ready = entries.filter((entry) => isReady(entry, now));
    if (ready.some(({ awaitsModel }) => !awaitsModel || canPropose(memory))) startJob("memory");
  } catch (error) {
    log(error);
  }
}
