// Queues a session for the memory, and starts the job that ingests whatever has ended or was missed.

import { isHeadless } from "../clients/claude-code/entrypoint";
import { modelInstalled } from "../embedding/model";
import { logError } from "../files/log";
import { changeQueue, isReady } from "../memory/ingest/queue";
import { isExcluded, memorySettings } from "../memory/settings";
import { currentSessionId } from "../sessions/session-name";
import { startJob } from "./background";
import type { HookCall } from "./run-hook";

/** Never throws: the monitor's part of the hook does not depend on the memory's. */
export async function tellMemory({ payload, settings, project, now }: HookCall, moment: "started" | "ended") {
  const log = (error: unknown) => logError("memory", error);
  const memory = memorySettings(settings.memory, log);
  const { transcript_path: transcript, source } = payload;
  const isWanted =
    memory.passive &&
    (memory.headless || !isHeadless(process.env.CLAUDE_CODE_ENTRYPOINT)) &&
    !isExcluded(memory, project);
  if (!settings.persist || !isWanted || !transcript) return;
  try {
    const sessionId = currentSessionId(payload.session_id) ?? payload.session_id;
    // A hook's parent is the client.
    const client = process.ppid;
    const entries = await changeQueue((entries) => {
      const known = entries.find((entry) => entry.transcript === transcript);
      const since = known?.since ?? (source === "resume" || source === "fork" ? now : 0);
      const holder = moment === "started" ? client : null;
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
