import { modelInstalled } from "../../embedding/model";
import { sessionStatus } from "../../reports/status";
import { statusView } from "../../reports/terminal/status";
import { requireSession } from "../../sessions/sessions";
import { loadSettings } from "../../settings/settings";
import { FOUND_PROBLEMS } from "../exit-codes";
import { printJson } from "../output";

export function status(options: { session?: string; json?: boolean; check?: boolean }): void {
  // A bad setting is the first thing to report, even with no session.
  loadSettings();
  const session = requireSession(options.session);
  const { mode, window, muted } = loadSettings({
    sessionId: session.main.sessionId,
    project: session.main.project ?? undefined,
  });
  if (options.check && mode === "off")
    throw new Error("the mode is off, so the latest run may not have been recorded; `attractor mode` says what set it");
  const report = { ...sessionStatus(session, window), mode, muted, model: modelInstalled() };
  const notes = [
    !report.model &&
      "The embedding model is not installed, so there is no λ and drift goes unseen. `attractor install` fetches it.",
    mode === "off" && "The mode is off, so nothing is being recorded, and this may not be the latest run.",
    mode === "observe" && "The mode is observe, so the agent is not being steered.",
    muted.length > 0 && `Muted: ${muted.join(", ")}.`,
  ].filter((note) => note !== false);
  if (options.json) printJson(report);
  else console.log(statusView(report, notes));
  if (options.check && report.problems.length > 0) process.exitCode = FOUND_PROBLEMS;
}
