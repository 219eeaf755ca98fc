// Queues a session for the memory, and starts the job that ingests whatever has ended or was missed.

import type { HookCall } from "../clients/client";
import { modelInstalled } from "../embedding/model";
import type { AgentEvent } from "../events/events";
import { logError } from "../files/log";
import { changeQueue, isReady } from "../memory/ingest/queue";
import { isExcluded, memorySettings } from "../memory/settings";
import { currentSessionId } from "../sessions/session-name";
import type { Settings } from "../settings/settings";
import { startJob } from "./background";

/** Never throws: the monitor's part of the hook does not depend on the memory's. */
export async function tellMemory(call: HookCall, settings: Settings, event: AgentEvent) {
  const { transcript, project } = call;
  const now = event.at;
  const log = (error: unknown) => logError("memory", error);
  const memory = memorySettings(settings.memory, log);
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
    const canPropose = memory.upload || memory.proposer !== "local" || modelInstalled();
    if (canPropose && entries.some((entry) => isReady(entry, now))) startJob("memory");
  } catch (error) {
    log(error);
  }
}
