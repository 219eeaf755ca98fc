// A monitor that any agent framework can feed. It takes the same path as the hooks do.
import { resolve } from "node:path";
import * as z from "zod/mini";
import { textOf } from "../clients/content";
import { readAnyResult } from "../clients/results";
import type { Problem } from "../detection/problems/problems";
import { problemsOf } from "../monitor/problems";
import { loadSettings, MODES, type Mode } from "../settings/settings";
import { inOrder } from "../tools/in-order";
import { outcomeOf } from "../tools/regime";
import { keepsSteps, targetsIn } from "../tools/target";
import { checked, TOOLS, type ToolResult } from "../tools/tools";

export interface MonitorOptions {
  /**
   * Keeps the run on disk under this name, where `attractor status` finds it. By default ATTRACTORFLOW_SESSION_ID;
   * with neither, the run stays in memory.
   */
  session?: string;
  /** The folder that the agent works in. By default, the current one. */
  project?: string;
  /** `observe` and `off` give no steers, and `off` keeps the run in memory. By default, the mode in the settings. */
  mode?: Mode;
}

export interface ToolCall {
  /** Such as "bash", "edit_file" or "grep". A call whose input has a `command` is read as a shell command. */
  tool: string;
  input?: Record<string, unknown>;
  /** The result as the model saw it: text, content blocks, or any value that JSON can hold. */
  output: unknown;
  /** Whether the tool reported an error. The output is read for failures either way. */
  failed?: boolean;
  id?: string;
}

/** Give `steer` to the agent. `halt` says why to stop it, in the mode of that name. */
export type Outcome = ToolResult<"record_state">;

/** Calls take effect in the order in which they were made, awaited or not. */
export interface AgentMonitor {
  /** What the user said. It sets the goal, unless it is a follow-up such as "still broken". */
  prompt(text: string): Promise<void>;
  /** The calls of one model response. `green` says that tests have passed after edits: a time for a checkpoint. */
  toolCalls(calls: ToolCall[]): Promise<Outcome & { green: boolean }>;
  /** The agent's context was cut short, so reading things again is not going in circles. */
  compacted(): Promise<void>;
  /** The message that ends a turn. Resolves to what stands between the run and a clean verdict: nothing, if it is empty. */
  finalMessage(text: string): Promise<Problem[]>;
  /** Begins a new run under the same name. Earlier steps stay on record, and are no evidence about it. */
  newRun(): Promise<void>;
  /** The monitor of one of this session's subagents. */
  subagent(id: string): AgentMonitor;
  recordState(text: string, goal?: string): Promise<Outcome>;
  getRegime(): Promise<ToolResult<"get_regime">>;
  getLyapunov(): Promise<ToolResult<"get_lyapunov">>;
  /** @param steps From 1 to 100; by default 20. */
  getTrajectory(steps?: number): Promise<ToolResult<"get_trajectory">>;
  getBasinDepth(): Promise<ToolResult<"get_basin_depth">>;
  detectBifurcation(): Promise<ToolResult<"detect_bifurcation">>;
  /** @param magnitude From 0 to 1; by default 0.5. */
  injectPerturbation(magnitude?: number): Promise<ToolResult<"inject_perturbation">>;
  /** In memory, it marks only the trajectory. */
  checkpoint(): Promise<ToolResult<"checkpoint">>;
}

const word = (what: string) => z.string(`${what} must be text`).check(z.minLength(1, `${what} must not be empty`));

const optionsSchema = z.strictObject(
  {
    session: z.optional(word("session")),
    project: z.optional(word("project")),
    mode: z.optional(z.enum(MODES, `mode must be one of ${MODES.join(", ")}`)),
  },
  "the options are session, project and mode",
);

const callsSchema = z.array(
  z.object(
    {
      tool: word("a call's tool"),
      input: z._default(z.record(z.string(), z.unknown(), "a call's input must be an object"), {}),
      output: z.optional(z.unknown()),
      failed: z._default(z.boolean("a call's failed must be true or false"), false),
      id: z.optional(word("a call's id")),
    },
    "a call must be an object",
  ),
  "the calls must be an array",
);

export function createMonitor(options: MonitorOptions = {}): AgentMonitor {
  const given = checked(optionsSchema, options);
  const session = given.session ?? (process.env.ATTRACTORFLOW_SESSION_ID || undefined);
  const project = resolve(given.project ?? ".");
  const settings = loadSettings({ sessionId: session, project });
  const mode = given.mode ?? settings.mode;
  const persist = session !== undefined && keepsSteps({ ...settings, mode });
  const targetFor = targetsIn(project, { ...settings, mode, persist });
  const queue = inOrder();

  function monitorOf(agentId: string | null): AgentMonitor {
    const target = targetFor(session ?? "in-memory", agentId);
    const { monitor } = target;
    const now = () => ({ agentId, at: Date.now() });
    const ask = <R>(tool: { call(of: typeof target, input: unknown): Promise<R> }, input = {}) =>
      queue(() => tool.call(target, input));
    return {
      async prompt(text) {
        const said = checked(z.string("the prompt must be text"), text);
        await queue(() => monitor.observe({ type: "prompt", text: said, ...now() }));
      },
      async toolCalls(calls) {
        const batch = checked(callsSchema, calls).map(({ id = "", tool, input, output, failed }) => ({
          id,
          tool,
          input,
          ...readAnyResult(outputText(output), failed || output instanceof Error),
        }));
        return queue(async () => {
          const verdict = await monitor.observe({ type: "batch", calls: batch, ...now() });
          return { ...outcomeOf(monitor.store.read(), verdict), green: verdict.green };
        });
      },
      async finalMessage(text) {
        const said = checked(z.string("the final message must be text"), text);
        return queue(async () => {
          const { problems = [] } = await monitor.observe({ type: "final", text: said, ...now() });
          return agentId === null
            ? problemsOf({ main: monitor.store.read(), subagents: target.subagents() })
            : problems;
        });
      },
      compacted: async () => void (await queue(() => monitor.observe({ type: "compaction", ...now() }))),
      newRun: async () => void (await queue(() => monitor.observe({ type: "start", resumed: false, ...now() }))),
      subagent: (id) => monitorOf(checked(word("a subagent's id"), id)),
      recordState: (state_text, goal_text) => ask(TOOLS.record_state, { state_text, goal_text }),
      getRegime: () => ask(TOOLS.get_regime),
      getLyapunov: () => ask(TOOLS.get_lyapunov),
      getTrajectory: (n_steps) => ask(TOOLS.get_trajectory, { n_steps }),
      getBasinDepth: () => ask(TOOLS.get_basin_depth),
      detectBifurcation: () => ask(TOOLS.detect_bifurcation),
      injectPerturbation: (magnitude) => ask(TOOLS.inject_perturbation, { magnitude }),
      checkpoint: () => ask(TOOLS.checkpoint),
    };
  }
  return monitorOf(null);
}

/** The rules compare lines, so a structured result such as `{ stdout, stderr }` has to keep its own. */
function outputText(output: unknown): string {
  if (output instanceof Error) return output.message;
  if (typeof output !== "object" || output === null) return textOf(output);
  if (output instanceof Uint8Array) return new TextDecoder().decode(output);
  if (Array.isArray(output)) return output.map(outputText).join("\n");
  if ("type" in output && (output.type === "text" || output.type === "image")) return textOf([output]);
  const line = ([key, value]: [string, unknown]) =>
    typeof value === "number" || typeof value === "boolean" ? `${key}: ${value}` : outputText(value);
  return Object.entries(output).map(line).join("\n");
}
