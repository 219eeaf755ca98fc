// One line for the client's status bar. It runs after every message, so it reads only this session's file.
import { existsSync, statSync } from "node:fs";
import { createColors } from "picocolors";
import { modelInstalled } from "../embedding/model";
import { currentSessionId } from "../monitor/session-name";
import { agentStatus } from "../monitor/status";
import { TRAJECTORY_FORMAT } from "../monitor/trajectory";
import { count } from "../steps/text";
import { readLog } from "../store/log";
import { trajectoryPath } from "../store/paths";
import { loadSettings } from "../store/settings";
import { readStored } from "../store/stored-file";
import { diskProblem } from "./disk";
import { readInstallation } from "./installation";

/** What the client sends, as far as we use it. */
export interface BarInput {
  sessionId?: string;
  project: string;
  /** The model has answered a prompt, so our hooks should have run. */
  underWay: boolean;
}

const ERROR_FADES_MS = 10 * 60_000;
// The client shows colours, although it reads us through a pipe.
const colors = createColors(!process.env.NO_COLOR);

const line = (...parts: (string | false)[]) => `AF ${parts.filter(Boolean).join(" · ")}`;
const broken = (cause: string) => line(colors.red(`not recording: ${cause}`), "attractor doctor");

export function statusLine(input: BarInput): string {
  try {
    return describe(input);
  } catch {
    return broken(diskProblem()?.brief ?? "unreadable file");
  }
}

function describe({ sessionId: clientSessionId, project, underWay }: BarInput): string {
  const sessionId = currentSessionId(clientSessionId);
  const badSettings: string[] = [];
  const { mode, persist, window } = loadSettings({ sessionId, project }, (problem) => badSettings.push(problem));
  if (mode === "off") return line("off");
  if (!persist) return line(mode, "storing nothing");
  const disk = diskProblem();
  if (disk) return broken(disk.brief);
  const node = readInstallation()?.node;
  if (node && !existsSync(node)) return broken("Node has moved");

  const path = sessionId && trajectoryPath(sessionId);
  const trajectory = path ? readStored(path, TRAJECTORY_FORMAT) : undefined;
  if (!trajectory && underWay) return broken("no hook has run");
  // A write since the last error shows that its cause has gone.
  const lastWrite = path && trajectory ? statSync(path).mtimeMs : 0;
  const failing = Date.parse(readLog().at(-1)?.at ?? "") > Math.max(lastWrite, Date.now() - ERROR_FADES_MS);
  const warning =
    (badSettings.length > 0 && "bad settings") || (failing && "hook error") || (!modelInstalled() && "no model");
  const notes = [mode !== "steer" && mode, warning && colors.yellow(warning), warning && "attractor doctor"];
  if (!trajectory?.total) return line("ready", ...notes);

  const { regime, troubled, lambda, steps, steers } = agentStatus(trajectory, window);
  return line(
    troubled ? colors.red(regime) : regime,
    lambda !== null && `λ ${lambda.toFixed(2)}`,
    count(steps, "step"),
    steers.length > 0 && count(steers.length, "steer"),
    !!trajectory.halted && colors.red("halted"),
    ...notes,
  );
}
