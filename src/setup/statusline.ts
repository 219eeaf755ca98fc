// One line for the client's status bar. It runs after every message, so it reads only this session's file.
import { statSync } from "node:fs";
import * as z from "zod/mini";
import { modelInstalled } from "../embedding/model";
import { readHead } from "../files/files";
import { readLog } from "../files/log";
import { trajectoryPath } from "../files/paths";
import { readStored } from "../files/stored-file";
import { problemsOf } from "../monitor/problems";
import { currentRegime, latestLambda } from "../monitor/readings";
import type { Trajectory } from "../monitor/trajectory";
import { fixed } from "../reports/figures";
import { TRAJECTORY_FORMAT } from "../sessions/format";
import { currentSessionId } from "../sessions/session-name";
import { loadSettings } from "../settings/settings";
import { count } from "../text/text";
import { diskProblem } from "./disk";

/** What the client sends, as far as we use it. */
export interface BarInput {
  sessionId?: string;
  project: string;
  /** Given once there has been a prompt. Until then, a resumed session's steps may be from before we were installed. */
  transcript?: string;
}

const ERROR_FADES_MS = 10 * 60_000;
/** Checking every step would take a third of our time. The hooks do it, and log what they find. */
const UNCHECKED = { ...TRAJECTORY_FORMAT, schema: z.custom<Trajectory>() };
// The client shows colours although it reads a pipe. A library would open stdout to ask, which takes over 2 ms.
const paint = (code: number) => (text: string) => (process.env.NO_COLOR ? text : `\x1b[${code}m${text}\x1b[39m`);
const colors = { red: paint(31), yellow: paint(33) };

const line = (...parts: (string | false)[]) => `AF ${parts.filter(Boolean).join(" · ")}`;
const broken = (cause: string) => line(colors.red(`not recording: ${cause}`), "attractor doctor");

const hasToolResult = (transcript: string) => readHead(transcript, 1e6).includes('"type":"tool_result"');

export function statusLine(input: BarInput): string {
  try {
    return describe(input);
  } catch {
    return broken(diskProblem()?.brief ?? "unreadable file");
  }
}

function describe({ sessionId: clientSessionId, project, transcript }: BarInput): string {
  const sessionId = currentSessionId(clientSessionId);
  const badSettings: string[] = [];
  const { mode, persist, window, unreadable } = loadSettings({ sessionId, project }, (problem) =>
    badSettings.push(problem),
  );
  if (unreadable) return broken("bad settings");
  if (mode === "off") return line("off");
  if (!persist) return line(mode, "storing nothing");
  const disk = diskProblem();
  if (disk) return broken(disk.brief);

  const path = sessionId && trajectoryPath(sessionId);
  const trajectory = path ? readStored(path, UNCHECKED) : undefined;
  if (!trajectory && transcript && hasToolResult(transcript)) return broken("no hook has run");
  // A write since the last error shows that its cause has gone.
  const lastWrite = path && trajectory ? statSync(path).mtimeMs : 0;
  const failing = Date.parse(readLog().at(-1)?.at ?? "") > Math.max(lastWrite, Date.now() - ERROR_FADES_MS);
  const warning =
    (badSettings.length > 0 && "bad settings") || (failing && "hook error") || (!modelInstalled() && "no model");
  const notes = [mode !== "steer" && mode, warning && colors.yellow(warning), warning && "attractor doctor"];
  if (!trajectory?.total) return line("ready", ...notes);

  const { regime, total, episodes } = trajectory;
  const { troubled } = currentRegime(trajectory);
  const lambda = latestLambda(trajectory, window);
  const steers = episodes.flatMap((episode) => episode.steers).filter(({ step }) => step >= trajectory.run.from);
  // The regime shows trouble, and a check that fails in the middle of a turn is just work.
  const problem = problemsOf({ main: trajectory, subagents: [] }).find(({ kind }) => {
    return kind === "trouble" ? !troubled : kind !== "failing-checks" || trajectory.run.ending;
  });
  return line(
    troubled ? colors.red(regime) : regime,
    lambda !== null && `λ ${fixed(lambda, 2)}`,
    count(total, "step"),
    steers.length > 0 && count(steers.length, "steer"),
    !!trajectory.fork && colors.yellow("fork"),
    !!problem && colors.red(problem.kind === "halt" ? "halted" : problem.kind),
    ...notes,
  );
}
