// What a trajectory has cost so far, in steps, working time and tokens.
import type { AgentEvent } from "../../events/events";
import type { Step } from "../../steps/step";

export interface Cost {
  steps: number;
  ms: number;
  /** Input, output and cache writes. */
  tokens: number;
  cacheReadTokens: number;
}

export const NO_COST: Cost = { steps: 0, ms: 0, tokens: 0, cacheReadTokens: 0 };

const plus = (a: Cost, b: Cost, sign = 1): Cost => ({
  steps: a.steps + sign * b.steps,
  ms: a.ms + sign * b.ms,
  tokens: a.tokens + sign * b.tokens,
  cacheReadTokens: a.cacheReadTokens + sign * b.cacheReadTokens,
});

export const totalCost = (costs: Cost[]): Cost => costs.reduce((total, cost) => plus(total, cost), NO_COST);

// A transcript does not record permission prompts, so a gap too long for the work in it is taken to be one.
const LONGEST_WORK_MS = 11 * 60_000;
const LONGEST_FILE_WORK_MS = 2 * 60_000;
const ASKS_USER = /^(?:AskUserQuestion|ExitPlanMode|exit_plan_mode)$/;

/** A subagent's time is counted in its own trajectory, not in that of the parent who waits for it. */
function longestWork(steps: Step[]): number {
  if (steps.some(({ kind, tool, outcome }) => outcome === "refused" || kind === "delegate" || ASKS_USER.test(tool)))
    return 0;
  const onFiles = steps.every(({ kind }) => kind === "read" || kind === "edit" || kind === "search");
  return onFiles ? LONGEST_FILE_WORK_MS : LONGEST_WORK_MS;
}

export class Ledger {
  total = NO_COST;
  /** By step number, the total once that step's batch was done. */
  private readonly totals = [NO_COST];
  private clock = 0;
  private previous: AgentEvent["type"] | undefined;

  /** An event that is not `counted` still moves the clock on. */
  add(event: AgentEvent, steps: Step[], counted: boolean): void {
    const gap = this.clock && Math.max(0, event.at - this.clock);
    // Before a prompt, and after a reply that calls no tool, the agent was waiting.
    const replying = event.type === "reply" && this.previous !== "reply";
    const longest = event.type === "batch" ? longestWork(steps) : replying ? LONGEST_WORK_MS : 0;
    const { input = 0, output = 0, cacheWrite = 0, cacheRead = 0 } = event.type === "reply" ? event.tokens : {};
    const ms = gap <= longest ? gap : 0;
    const cost = { steps: steps.length, ms, tokens: input + output + cacheWrite, cacheReadTokens: cacheRead };
    if (counted) this.total = plus(this.total, cost);
    for (const { n } of steps) this.totals[n] = this.total;
    this.clock = Math.max(this.clock, event.at);
    this.previous = event.type;
  }

  /** Of what came after the batch of step `from`, up to and with that of step `to`. */
  between(from: number, to: number): Cost {
    return plus(this.totals[to] ?? NO_COST, this.totals[from] ?? NO_COST, -1);
  }
}
