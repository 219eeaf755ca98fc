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

export async function portrait(options: { session?: string; agent?: string; json?: boolean }): Promise<void> {
  const settings = { ...loadSettings(), model: modelOnDemand() };
  const chosen = chooseAgent(requireSession(options.session), options.agent);
  const monitor = new Monitor(fileCell(chosen), settings);
  await monitor.embedPending();
  const drawn = portraitOf(monitor.cell.read());
  if (options.json) printJson(drawn);
  else console.log(portraitView(drawn));
}

function chooseAgent({ main, subagents }: Session, given: string | undefined): Trajectory {
  if (given === undefined) return main;
  const found = subagents.find(({ agentId }) => agentId === given);
  if (found) return found;
  const known = subagents.map(({ agentId }) => agentId).join(", ") || "none";
  throw new Error(`the session has no subagent "${oneLine(given, 100)}"; it has ${oneLine(known, 1000)}`);
}
