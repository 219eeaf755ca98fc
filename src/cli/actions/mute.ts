import { aboutAgent } from "../../detection/wording";
import { projectOf } from "../../files/projects";
import { Monitor } from "../../monitor/monitor";
import { latestSteered } from "../../monitor/record";
import { chooseSessionId, requireSession } from "../../sessions/sessions";
import { trajectoryFile } from "../../sessions/trajectory-file";
import type { EvidenceKind } from "../../settings/evidence-kinds";
import { loadSettings } from "../../settings/settings";
import { setMuted, setSessionMuted } from "../../setup/change-settings";
import { printable } from "../../text/text";
import { printJson } from "../output";

interface Options {
  project?: boolean;
  undo?: boolean;
  session?: string;
  json?: boolean;
}

export async function mute(kind: EvidenceKind | undefined, options: Options): Promise<void> {
  const { text, ...result } = kind || options.project ? await muteKind(kind, options) : await muteTrouble(options);
  if (options.json) printJson({ ...result, muted: !options.undo });
  else console.log(printable(text));
}

/** Of all the session's agents, the one that was steered last. */
function latestSteer(given: string | undefined) {
  const { main, subagents } = requireSession(given);
  const steered = [main, ...subagents.filter(({ updatedAt }) => updatedAt >= main.run.startedAt)].flatMap(
    (trajectory) => {
      const episode = latestSteered(trajectory);
      const at = trajectory.steps.find(({ n }) => n === episode?.steers.at(-1)?.step)?.at ?? 0;
      return episode ? [{ trajectory, episode, at }] : [];
    },
  );
  const [latest] = steered.sort((a, b) => b.at - a.at);
  if (!latest)
    throw new Error("this session has had no steer; name a kind to mute, as `attractor mute --help` lists them");
  return latest;
}

async function muteTrouble({ session, undo }: Options) {
  const { trajectory, episode } = latestSteer(session);
  await new Monitor(trajectoryFile(trajectory), loadSettings()).observe({ type: "mute", undo, at: Date.now() });
  const trouble = `${episode.regime}. ${aboutAgent(episode.finding)}`;
  const further = `\`attractor mute ${episode.kind}\` silences all trouble of this kind, and --undo takes either back.`;
  const text = undo ? `No longer muted: ${trouble}` : `Muted for this session: ${trouble}\n${further}`;
  return { scope: "trouble", kind: episode.kind, sessionId: trajectory.sessionId, text };
}

async function muteKind(given: EvidenceKind | undefined, { session, project, undo = false }: Options) {
  const kind = given ?? latestSteer(session).episode.kind;
  const sessionId = session === undefined ? chooseSessionId() : requireSession(session).main.sessionId;
  if (project) await setMuted(process.cwd(), kind, !undo);
  else if (sessionId) await setSessionMuted(sessionId, kind, !undo);
  else throw new Error("this project has no session yet; add --project to mute it for all of them");
  const where = project ? projectOf(process.cwd()) : `session ${sessionId}`;
  const stays = undo && loadSettings({ sessionId, project: process.cwd() }).muted.includes(kind);
  const elsewhere = stays
    ? " It is still muted for the session, the project or the user, or by ATTRACTORFLOW_MUTE."
    : "";
  const text = `${undo ? "No longer muted" : "Muted"} for ${where}: ${kind}.${elsewhere}`;
  return { scope: project ? "project" : "session", kind, sessionId: sessionId ?? null, text };
}
