// Gives a hook's events to the monitor, and starts the background work that its verdicts call for.
import { existsSync } from "node:fs";
import type { HookCall, HookReply, Hooks } from "../clients/client";
import type { KnownTrap } from "../detection/evidence/evidence";
import { modelInstalled } from "../embedding/model";
import type { AgentEvent } from "../events/events";
import { logError } from "../files/log";
import { trajectoryPath } from "../files/paths";
import { isDue } from "../files/stamps";
import { knownTraps } from "../memory/context/known-traps";
import { Monitor, type MonitorOptions } from "../monitor/monitor";
import { isRepeat } from "../monitor/record";
import { trajectoryInMemory } from "../monitor/store";
import { pendingSteps } from "../monitor/vectors";
import type { Verdict } from "../monitor/verdict";
import { claimSessionId } from "../sessions/claim-name";
import { trajectoryFile } from "../sessions/trajectory-file";
import type { Settings } from "../settings/settings";
import { DAY_MS } from "../text/time";
import { startJob } from "./background";

const NO_MODEL =
  "AttractorFlow: the embedding model is not installed. Loops are still caught from tool output; type `!attractor install` to add the rest.";
const NO_HALT = "AttractorFlow: the mode is halt, but this client lets no hook stop its agent, so here it only steers.";
/** The other events mean nothing for an agent that has no trajectory yet, and must not make one. */
const BEGINS = new Set<AgentEvent["type"]>(["prompt", "batch", "call-failed"]);

export async function respond(call: HookCall, settings: Settings, { halts, helper }: Hooks): Promise<HookReply> {
  const { project, agentId, agentType, events } = call;
  const options: MonitorOptions = {
    ...settings,
    mode: settings.mode === "halt" && !halts ? "steer" : settings.mode,
    helper,
    client: { runId: call.sessionId, pid: call.pid },
    onModelError: (error) => logError("model", error),
  };
  if (!settings.persist) return withMemory(await respondFromTranscript(call, options), call, settings);

  const sessionId = await claimSessionId(call.sessionId, call.pid, project);
  const parent =
    agentId === null ? undefined : new Monitor(trajectoryFile({ sessionId, agentId: null, project }), options);
  const traps = events.some(({ type }) => type === "batch") ? trapsOf(project) : [];
  const monitor = new Monitor(
    trajectoryFile({ sessionId, agentId, agentType, project }),
    { ...options, traps },
    parent,
  );
  const isRecorded = events.some(({ type }) => BEGINS.has(type)) || existsSync(trajectoryPath(sessionId, agentId));
  const verdicts: Verdict[] = [];
  const news = isRecorded ? withoutRepeats(events, monitor) : [];
  for (const event of news) verdicts.push(await monitor.observe(event));

  const green = verdicts.findLast((verdict) => verdict.green);
  if (green) startCheckpoint(call, sessionId, green);
  const stops = events.some(({ type }) => type === "final" || type === "end");
  if (stops && isRecorded && modelInstalled() && pendingSteps(monitor.store.read()) > 0) startJob("embed", sessionId);
  const reply = await withMemory(replyTo(verdicts), call, settings);
  return events.some(({ type }) => type === "start") ? { ...reply, notice: startSession(settings, halts) } : reply;
}

async function withMemory(reply: HookReply, call: HookCall, settings: Settings): Promise<HookReply> {
  const boundary = call.events.find(({ type }) => type === "start" || type === "compaction" || type === "end");
  const block = boundary && (await (await import("./hand-off")).tellMemory(call, settings, boundary));
  return block ? { ...reply, context: [reply.context, block].filter(Boolean).join("\n") } : reply;
}

async function respondFromTranscript(call: HookCall, options: MonitorOptions): Promise<HookReply> {
  const event = call.events.at(-1);
  if (event?.type !== "batch" && event?.type !== "final") return {};
  const monitor = new Monitor(trajectoryInMemory(call), options);
  await (await import("../sessions/from-tail")).catchUp(monitor, call);
  for (const earlier of call.events.slice(0, -1)) await monitor.observe(earlier);
  return replyTo([await monitor.observe(event)]);
}

/** The monitor would pass over them too, but only after taking the lock and writing the file. */
function withoutRepeats(events: AgentEvent[], { store }: Monitor): AgentEvent[] {
  if (events.length === 1) return events;
  try {
    const trajectory = store.read();
    return events.filter((event) => event.type !== "batch" || !isRepeat(trajectory, event));
  } catch {
    // The first update moves a damaged file aside.
    return events;
  }
}

function replyTo(verdicts: Verdict[]): HookReply {
  return {
    context: verdicts.flatMap(({ tell }) => tell).join("\n"),
    notice: verdicts.findLast(({ notice }) => notice)?.notice,
    halt: verdicts.find(({ halt }) => halt)?.halt,
  };
}

function trapsOf(project: string | null): KnownTrap[] {
  try {
    return project === null ? [] : knownTraps(project);
  } catch (error) {
    logError("traps", error);
    return [];
  }
}

/** The agent's own folder comes first: a subagent may have a work tree to itself. */
function startCheckpoint({ cwd, project, agentId }: HookCall, sessionId: string, { steps }: Verdict): void {
  const folders = [cwd, project].filter(Boolean);
  const last = steps.at(-1);
  if (folders.length === 0 || !last) return;
  const request = { identity: { sessionId, agentId, project }, folders, green: { step: last.n, at: last.at } };
  startJob("checkpoint", JSON.stringify(request));
}

/** Returns what to tell the user, if anything. */
function startSession({ mode }: Settings, halts: boolean): string | undefined {
  if (isDue("tidied", DAY_MS)) startJob("tidy");
  if (mode === "halt" && !halts && isDue("told-of-halt", DAY_MS)) return NO_HALT;
  return mode !== "observe" && !modelInstalled() && isDue("told-of-model") ? NO_MODEL : undefined;
}
