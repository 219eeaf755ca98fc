// The eight tools, defined once. The CLI, the library and the MCP server all call these.
import * as z from "zod/mini";
import type { Taken } from "../checkpoints/take";
import { MAX_STATE_CHARS } from "../monitor/record";
import type { Trajectory } from "../monitor/trajectory";
import { detectBifurcation, getBasinDepth, getLyapunov, getTrajectory } from "./geometry";
import { whose } from "./measured";
import { perturb } from "./perturb";
import { getRegime, recordState } from "./regime";
import type { Target } from "./target";

const MAX_GOAL_CHARS = 2000;

/** The first issue's message, which names the input and what it has to be. */
export function checked<T>(schema: z.ZodMiniType<T>, input: unknown): T {
  const parsed = schema.safeParse(input);
  if (!parsed.success) throw new Error(parsed.error.issues[0]?.message);
  return parsed.data;
}

function tool<Shape extends z.core.$ZodShape, Result>(
  description: string,
  shape: Shape,
  run: (target: Target, input: z.infer<z.ZodMiniObject<Shape>>) => Promise<Result>,
) {
  const schema = z.object(shape);
  return {
    description,
    shape,
    call: async (target: Target, input: unknown = {}) => run(target, checked(schema, input)),
  };
}

function text(what: string, limit: number, description: string) {
  const tooLong = `${what} must be at most ${limit} characters`;
  return z.string(`${what} must be text`).check(z.maxLength(limit, tooLong), z.describe(description));
}

function range(
  error: string,
  low: number,
  high: number,
  description: string,
  kind: (error: string) => z.ZodMiniNumber<number> = z.number,
) {
  return kind(error).check(z.gte(low, error), z.lte(high, error), z.describe(description));
}

const state = text("the state", MAX_STATE_CHARS, "What you have just done and found, in a sentence or two");
const goal = text("the goal", MAX_GOAL_CHARS, "The task. Give it once; another goal starts the evidence afresh");
const steps = range("the number of steps must be a whole number from 1 to 100", 1, 100, "How many steps", z.int);
const magnitude = range("the magnitude must be a number from 0 to 1", 0, 1, "0 is a nudge, 1 a change of approach");

export const TOOLS = {
  record_state: tool(
    "Record the agent's state in prose, and get the regime. Not needed where hooks already record the tool calls.",
    { state_text: state.check(z.regex(/\S/, "the state must not be empty")), goal_text: z.optional(goal) },
    (target, input) => recordState(target, input.state_text, input.goal_text?.trim()),
  ),
  get_regime: tool("The run's regime, the evidence for it and what to do, with each subagent's regime.", {}, getRegime),
  get_lyapunov: tool(
    "The Lyapunov exponent λ: below 0 the steps are shrinking. A rise matters only when `troubled` is true.",
    {},
    getLyapunov,
  ),
  get_trajectory: tool(
    "The latest steps, with their regimes, their distances and their places in two dimensions.",
    { n_steps: z._default(steps, 20) },
    (target, input) => getTrajectory(target, input.n_steps),
  ),
  get_basin_depth: tool("How firmly the run has settled, from 0 to 1. A stuck run is settled too.", {}, getBasinDepth),
  detect_bifurcation: tool(
    "Whether the run has split into two lines of work (PITCHFORK), and which.",
    {},
    detectBifurcation,
  ),
  inject_perturbation: tool(
    "One thing to do differently, fitted to the regime and its evidence. Asking again gives another.",
    { magnitude: z._default(magnitude, 0.5) },
    async ({ monitor: { store, options } }, { magnitude }) => {
      const choose = (trajectory: Trajectory) => perturb(trajectory, magnitude, options.helper !== undefined);
      // Asking must not bring a session into being.
      return store.read().total === 0 ? choose(store.read()) : store.update(choose);
    },
  ),
  checkpoint: tool("Save the work tree's files and the run's position, for `attractor restore`.", {}, checkpoint),
};

export type ToolName = keyof typeof TOOLS;
export type ToolResult<Name extends ToolName> = Awaited<ReturnType<(typeof TOOLS)[Name]["call"]>>;

async function checkpoint({ monitor: { store }, stored, folder }: Target) {
  const { markOnly, takeCheckpoint } = await import("../checkpoints/take");
  const trajectory = store.read();
  const folders = [folder, trajectory.project ?? folder];
  // Only an automatic checkpoint can be dropped.
  const taken = (await (stored
    ? takeCheckpoint(store, { folders })
    : markOnly(store, "nothing is stored on disk"))) as Taken;
  return { ...whose(trajectory), ...taken };
}
