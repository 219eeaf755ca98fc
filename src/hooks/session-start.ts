import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { modelInstalled } from "../embedding/model";
import { makePrivateDir, PRIVATE_FILE } from "../files/files";
import { storeDir } from "../files/paths";
import { recordCompaction } from "../monitor/record";
import { claimSessionId } from "../sessions/session-name";
import { trajectoryFile } from "../sessions/trajectory-file";
import { DAY_MS } from "../text/time";
import { startJob } from "./background";
import { tellMemory } from "./hand-off";
import type { Hook } from "./run-hook";

const NO_MODEL =
  "AttractorFlow: the embedding model is not installed. Loops are still caught from tool output; `attractor install` adds the rest.";

export const sessionStart: Hook = async (call) => {
  const { payload, settings, project, agentId, now } = call;
  if (!settings.persist) return;
  const sessionId = await claimSessionId(payload.session_id, project);
  if (payload.source === "compact") {
    await trajectoryFile({ sessionId, agentId, project }).update(recordCompaction);
    return;
  }
  await tellMemory(call, "started");
  if (isDue("tidied", DAY_MS, now)) startJob("tidy");
  const tells =
    settings.mode !== "observe" && !modelInstalled() && isDue("told-of-model", Number.POSITIVE_INFINITY, now);
  return tells ? { notice: NO_MODEL } : undefined;
};

/** True the first time, and then once in each `interval`. */
function isDue(name: string, interval: number, now: number): boolean {
  const stamp = join(storeDir(), `.${name}`);
  const last = statSync(stamp, { throwIfNoEntry: false })?.mtimeMs;
  if (last !== undefined && now - last < interval) return false;
  makePrivateDir(storeDir());
  writeFileSync(stamp, `${new Date(now).toISOString()}\n`, { mode: PRIVATE_FILE });
  return true;
}
