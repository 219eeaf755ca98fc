import { basename } from "node:path";
import { errorCode } from "../../files/files";
import { sessionsDir } from "../../files/paths";
import { FOREIGN, readStored } from "../../files/stored-file";
import type { Trajectory } from "../../monitor/trajectory";
import { ago } from "../../reports/ago";
import { fittedTable, sessionLabel } from "../../reports/terminal/table";
import { inRegimeColour } from "../../reports/terminal/terminal";
import { TRAJECTORY_FORMAT } from "../../sessions/format";
import { sessionFiles } from "../../sessions/sessions";
import { loadSettings } from "../../settings/settings";
import { messageOf, oneLine, printable } from "../../text/text";
import { printJson } from "../output";

export function sessions({ limit, json }: { limit: number; json?: boolean }): void {
  loadSettings();
  const files = sessionFiles();
  const listed = files.slice(0, limit).flatMap(({ path, modifiedAt }) => {
    try {
      const trajectory = readStored(path, TRAJECTORY_FORMAT);
      return trajectory ? [summarise(trajectory, modifiedAt)] : [];
    } catch (error) {
      if (errorCode(error) !== FOREIGN) console.error(`attractor: ${printable(messageOf(error))}`);
      return [];
    }
  });
  if (json) printJson(listed);
  else if (files.length === 0) console.log(`No sessions have been recorded in ${sessionsDir()}.`);
  else {
    const rows = listed.map(({ sessionId, updatedAt, regime, steps, steers, project }) => [
      oneLine(sessionLabel(sessionId), 80),
      ago(updatedAt),
      inRegimeColour(regime),
      steps,
      steers,
      oneLine(basename(project ?? ""), 30),
    ]);
    console.log(fittedTable(["SESSION", "ACTIVE", "REGIME", "STEPS", "STEERS", "PROJECT"], rows));
    if (files.length > limit) console.log(`${files.length - limit} older; --limit ${files.length} lists them all.`);
  }
}

function summarise({ sessionId, project, updatedAt, regime, total, episodes, goal }: Trajectory, modifiedAt: number) {
  const steers = episodes.flatMap((episode) => episode.steers).length;
  // A session with no step or prompt yet has no time of its own.
  return {
    sessionId,
    project,
    updatedAt: updatedAt || Math.round(modifiedAt),
    regime,
    steps: total,
    steers,
    goal: goal?.text ?? null,
  };
}
