// The settings, the disk, the model and the hooks' error log.

import { checkModel } from "../../embedding/install";
import { modelInstalled } from "../../embedding/model";
import { readLog } from "../../files/log";
import { logPath, storeDir } from "../../files/paths";
import { memorySettings } from "../../memory/settings";
import { ago } from "../../reports/ago";
import { currentSessionId } from "../../sessions/session-name";
import { loadSettings } from "../../settings/settings";
import { count } from "../../text/text";
import { diskProblem } from "../disk";
import { type Check, type Finding, fail, ok, warn } from "./check";

const RECENT_MS = 60 * 60_000;
const ERRORS_SHOWN = 5;

export const settings: Check = () => {
  const findings: Finding[] = [];
  const report = (problem: string) => findings.push(fail(problem, "Correct it."));
  const scope = { sessionId: currentSessionId(), project: process.cwd() };
  const { mode, modeSource, persist, memory, unreadable } = loadSettings(scope, report);
  memorySettings(memory, report);
  const summary = `the mode is ${mode} (${modeSource})${persist ? "" : ", and nothing is stored"}`;
  if (unreadable) findings.push(warn("until then nothing is recorded or deleted"));
  else if (mode === "off") findings.push(warn(summary, "`attractor mode steer` turns it on."));
  return findings.length > 0 ? findings : ok(summary);
};

export const disk: Check = () => {
  const problem = diskProblem();
  return problem ? fail(problem.detail, problem.remedy) : ok(`${storeDir()} is writable and has room`);
};

/** Without a model the hooks still steer. A damaged one makes them fail. */
export const model: Check = async () => {
  const result = await checkModel();
  if (result.ok) return ok(result.detail);
  return modelInstalled()
    ? fail(result.detail)
    : warn(result.detail, "Until then there is no λ, and drift goes unseen.");
};

export const errors: Check = () => {
  const all = readLog();
  const recent = all.filter(({ at }) => Date.now() - Date.parse(at) < RECENT_MS);
  if (recent.length === 0)
    return ok(`none in the last hour${all.length > 0 ? `; ${all.length} older in ${logPath()}` : ""}`);
  const latestOfEach = new Map(recent.map((entry) => [entry.message, entry]));
  const shown = [...latestOfEach.values()].sort((a, b) => b.at.localeCompare(a.at)).slice(0, ERRORS_SHOWN);
  return shown.map(({ at, source, message }, index) => {
    const rest = `${count(recent.length, "error")} in the last hour; see ${logPath()}.`;
    return warn(`${source}, ${ago(Date.parse(at))}: ${message}`, index === shown.length - 1 ? rest : undefined);
  });
};
