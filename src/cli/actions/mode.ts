import { CLIENTS } from "../../clients/clients";
import { projectOf } from "../../files/projects";
import { chooseSessionId, requireSession } from "../../sessions/sessions";
import { loadSettings, MODES, type Mode } from "../../settings/settings";
import { setConfiguredMode, setSessionMode } from "../../setup/change-settings";
import { printable } from "../../text/text";
import { printJson } from "../output";

type Choice = Mode | "default";

const MEANINGS: Record<Mode, string> = {
  off: "nothing is recorded",
  observe: "steps are recorded, and the agent is told nothing",
  steer: "the agent is told when it goes in circles",
  halt: "the agent is told when it goes in circles, and stopped if it ignores three notices",
};

const say = (text: string) => console.log(printable(text));

export async function mode(
  choice: Choice | undefined,
  options: { project?: boolean; session?: string | true; json?: boolean },
): Promise<void> {
  const { session, json } = options;
  // In `mode --session off`, the word is not an id.
  const misplaced = [...MODES, "default" as const].find((word) => !choice && word === session);
  if (misplaced) return mode(misplaced, { ...options, session: true });
  const { sessionId, project } = findSession(typeof session === "string" ? session : undefined);
  const target = session ? "session" : options.project ? "project" : "user";
  const targets = { session: `session ${sessionId}`, project: projectOf(process.cwd()), user: "all your projects" };

  if (choice) {
    const value = choice === "default" ? undefined : choice;
    if (!session) await setConfiguredMode(options.project ? process.cwd() : undefined, value);
    else if (sessionId) await setSessionMode(sessionId, value);
    else throw new Error("this project has no session yet; give an id, or use --project");
    const whose = targets[target];
    if (!json) say(value ? `Set to ${value} for ${whose}.` : `Removed the setting for ${whose}.`);
  }
  const now = loadSettings({ sessionId, project }, (problem) => console.error(`attractor: ${printable(problem)}`));
  const overridden = !!choice && choice !== "default" && now.mode !== choice;
  if (json) return printJson({ mode: now.mode, source: now.modeSource, sessionId: sessionId ?? null, overridden });
  const origin = {
    unreadable: "until the settings are corrected",
    session: `set for ${targets.session}`,
    environment: "set by ATTRACTORFLOW_MODE",
    project: "set for this project",
    user: `set for ${targets.user}`,
    team: "set by ATTRACTORFLOW_DEFAULT_MODE",
    default: "the default",
  }[now.modeSource];
  say(`${overridden ? "That is overridden here. " : ""}The mode is ${now.mode} (${origin}): ${MEANINGS[now.mode]}.`);
  for (const { title, hooks } of now.mode === "halt" ? CLIENTS : [])
    if (hooks?.halts === false) say(`${title} lets no hook stop its agent, so there it only steers.`);
}

/** A session that has been off all along has no file, but can still be given a mode. */
function findSession(given?: string): { sessionId?: string; project: string } {
  try {
    const { sessionId, project } = requireSession(given).main;
    return { sessionId, project: given && project ? project : process.cwd() };
  } catch {
    if (given) console.error(`attractor: nothing has been recorded for session "${printable(given)}" yet`);
    return { sessionId: chooseSessionId(given), project: process.cwd() };
  }
}
