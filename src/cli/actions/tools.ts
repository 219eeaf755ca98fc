import { surroundingHelper } from "../../clients/surroundings";
import { MAX_STATE_CHARS } from "../../monitor/record";
import { TOOL_VIEWS } from "../../reports/terminal/tools";
import { currentSessionId } from "../../sessions/session-name";
import { chooseSessionId, requireSession } from "../../sessions/sessions";
import { loadSettings } from "../../settings/settings";
import { keepsSteps, manualSessionId, requireAgent, targetsIn } from "../../tools/target";
import { TOOLS, type ToolName } from "../../tools/tools";
import { modelOnDemand } from "../model";
import { printJson } from "../output";

interface Options {
  session?: string;
  agent?: string;
  json?: boolean;
  goal?: string;
  steps?: number;
  magnitude?: number;
}

export async function runTool(name: ToolName, words: string[], options: Options): Promise<void> {
  if (options.session === "" || options.agent === "") throw new Error("--session and --agent must not be empty");
  const records = name === "record_state";
  const folder = process.cwd();
  const sessionId = sessionFor(options.session, records) ?? manualSessionId(folder);
  const settings = loadSettings({ sessionId, project: folder });
  const persist = records ? keepsSteps(settings) : settings.persist;
  const target = targetsIn(folder, { ...settings, persist, helper: surroundingHelper(), model: modelOnDemand() })(
    sessionId,
    options.agent,
  );
  if (!persist) {
    const cause = settings.persist ? "the mode is off" : "ATTRACTORFLOW_DISABLE_PERSISTENCE is 1";
    console.error(`attractor: ${cause}, so this run starts empty and is not kept`);
  }
  if (!records) requireAgent(target);
  const result = await TOOLS[name].call(target, {
    state_text: records ? await stateFrom(words) : undefined,
    goal_text: options.goal,
    n_steps: options.steps,
    magnitude: options.magnitude,
  });
  if (options.json) printJson(result);
  else console.log(TOOL_VIEWS[name](result as never));
}

/** A state goes only to a session that was named. The project's latest may be that of a client at work. */
function sessionFor(given: string | undefined, records: boolean): string | undefined {
  if (records) return given ?? currentSessionId();
  return given === undefined ? chooseSessionId() : requireSession(given).main.sessionId;
}

async function stateFrom(words: string[]): Promise<string> {
  const given = words.join(" ");
  if (words.length > 0 && given !== "-") return given;
  if (words.length === 0 && process.stdin.isTTY) throw new Error("give the state as an argument, or on standard input");
  let text = "";
  for await (const chunk of process.stdin.setEncoding("utf8")) {
    text += chunk;
    if (text.length > 4 * MAX_STATE_CHARS) return text;
  }
  return text.replaceAll("\r\n", "\n").trim();
}
