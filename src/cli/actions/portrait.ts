import { Monitor } from "../../monitor/monitor";
import { problemsOf, type Session } from "../../monitor/problems";
import type { Trajectory } from "../../monitor/trajectory";
import { portraitOf } from "../../reports/portrait";
import { countingOnce } from "../../reports/replay/agents";
import { storedRecord } from "../../reports/replay/records";
import { sessionsOf } from "../../reports/replay/report";
import { portraitView } from "../../reports/terminal/portrait";
import { requireSession } from "../../sessions/sessions";
import { trajectoryFile } from "../../sessions/trajectory-file";
import { loadSettings } from "../../settings/settings";
import { oneLine } from "../../text/text";
import { modelOnDemand } from "../model";
import { printJson } from "../output";

interface Options {
  session?: string;
  agent?: string;
  json?: boolean;
  html?: string;
}

export async function portrait({ session: given, agent, json, html }: Options): Promise<void> {
  const settings = { ...loadSettings(), model: modelOnDemand() };
  const session = requireSession(given);
  const chosen = chooseAgent(session, agent);
  const monitor = new Monitor(trajectoryFile(chosen), settings);
  await monitor.embedPending();
  const embedded = monitor.store.read();
  if (json) printJson(portraitOf(embedded));
  else console.log(portraitView(portraitOf(embedded)));
  if (!html) return;
  const trajectories = agent === undefined ? [embedded, ...session.subagents] : [embedded];
  const record = storedRecord(trajectories, problemsOf(session));
  const { sessions, details } = sessionsOf([{ ...record, agents: record.agents.map(countingOnce()) }]);
  const data = { scope: "A recorded session", sessions, traps: [], habits: [], notes: [], live: true };
  await (await import("../report-page")).writeReportPage(html, data, details, settings);
}

function chooseAgent({ main, subagents }: Session, given: string | undefined): Trajectory {
  if (given === undefined) return main;
  const found = subagents.find(({ agentId }) => agentId === given);
  if (found) return found;
  const known = subagents.map(({ agentId }) => agentId).join(", ") || "none";
  throw new Error(`the session has no subagent "${oneLine(given, 100)}"; it has ${oneLine(known, 1000)}`);
}
