import { fileCell } from "../../monitor/cell";
import { Monitor } from "../../monitor/monitor";
import { portraitOf } from "../../monitor/portrait";
import { requireSession, type Session } from "../../monitor/sessions";
import type { Trajectory } from "../../monitor/trajectory";
import { oneLine } from "../../steps/text";
import { loadSettings } from "../../store/settings";
import { portraitView } from "../../views/portrait";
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
  const monitor = new Monitor(fileCell(chosen), settings);
  await monitor.embedPending();
  const embedded = monitor.cell.read();
  if (json) printJson(portraitOf(embedded));
  else console.log(portraitView(portraitOf(embedded)));
  if (!html) return;
  const trajectories = agent === undefined ? [embedded, ...session.subagents] : [embedded];
  await (await import("../report-page")).writeStoredPage(html, trajectories, settings);
}

function chooseAgent({ main, subagents }: Session, given: string | undefined): Trajectory {
  if (given === undefined) return main;
  const found = subagents.find(({ agentId }) => agentId === given);
  if (found) return found;
  const known = subagents.map(({ agentId }) => agentId).join(", ") || "none";
  throw new Error(`the session has no subagent "${oneLine(given, 100)}"; it has ${oneLine(known, 1000)}`);
}
