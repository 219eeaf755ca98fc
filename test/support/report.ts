// Makes a report of saved sessions in this process, by default without the model.
import { join } from "node:path";
import { findSaved } from "../../src/clients/saved";
import { countingOnce } from "../../src/reports/replay/agents";
import { totalCost } from "../../src/reports/replay/cost";
import { lessonsOf } from "../../src/reports/replay/lessons";
import { recordSession } from "../../src/reports/replay/records";
import { sessionsOf } from "../../src/reports/replay/report";
import { save } from "./saved-session";
import { scratchDir } from "./scratch";

const noModel = async () => undefined;

/** `files` has each file's records, by its name without the extension. */
export async function reportOn(files, { since = 0, model = noModel } = {}) {
  const folder = scratchDir();
  for (const [name, list] of Object.entries(files)) save(join(folder, `${name}.jsonl`), list);
  const options = { capacity: 100, window: 8, since, wants: { findings: true, digest: true, steps: true } };
  const price = countingOnce();
  const records = [];
  for (const each of findSaved([folder])) {
    const record = await recordSession(each, options, model);
    records.push({ ...record, agents: record.agents.map(price) });
  }
  const { sessions, details } = sessionsOf(records);
  const agents = records.flatMap((record) => record.agents);
  const episodes = agents.flatMap((agent) => agent.episodes);
  return {
    ...{ agents, sessions, details },
    ...(await lessonsOf(records, sessions, model)),
    episodes: episodes.filter(({ repeated }) => !repeated).length,
    afterSteer: totalCost(episodes.map(({ cost }) => cost)),
    overall: totalCost(sessions.map(({ cost }) => cost)),
  };
}
