// What an agent spent, in steps, working time and tokens.
import type { AgentEvent, Batch, Reply } from "../../events/events";
import type { Step } from "../../steps/step";
import { hash } from "../../text/text";

export interface Cost {
  steps: number;
  ms: number;
  /** Input, output and cache writes. */
  tokens: number;
  cacheReadTokens: number;
}

/** The cost of one model response, with its calls. */
export interface Expense extends Cost {
  /** The same in a copy or a fork of the session. */
  key: number;
  /** Its first step or, if it made no call, the step that came next. */
  step: number;
  at: number;
}

export function totalCost(costs: Cost[]): Cost {
  const total = { steps: 0, ms: 0, tokens: 0, cacheReadTokens: 0 };
  for (const { steps, ms, tokens, cacheReadTokens } of costs) {
    total.steps += steps;
    total.ms += ms;
    total.tokens += tokens;
    total.cacheReadTokens += cacheReadTokens;
  }
  return total;
}

/** Of the responses that began at steps `from` to `to`. */
export const costBetween = (expenses: Expense[], from: number, to: number): Cost =>
  totalCost(expenses.filter(({ step }) => from <= step && step <= to));

/** A hash of 53 bits, because a gigabyte of transcripts has millions of events. */
export const keyOf = (text: string): number => hash(text) * 2 ** 21 + (hash(`${text.length}${text}`) >>> 11);

// A transcript does not record permission prompts, so a gap too long for the work in it is taken to be one.
const LONGEST_WORK_MS = 11 * 60_000;
const LONGEST_FILE_WORK_MS = 2 * 60_000;

function longestWork(steps: Step[]): number {
  // A subagent's time is counted in its own trajectory, not in that of the parent who waits for it.
  if (steps.some(({ kind, outcome }) => outcome === "refused" || kind === "delegate")) return 0;
  // Planning takes no time, unless it puts a question or a plan to the user.
  const work = steps.filter(({ kind }) => kind !== "note");
  if (work.length === 0) return 0;
  const onFiles = work.every(({ kind }) => kind === "read" || kind === "edit" || kind === "search");
  return onFiles ? LONGEST_FILE_WORK_MS : LONGEST_WORK_MS;
}

export class Ledger {
  readonly expenses: Expense[] = [];
  private clock = 0;
  private lastStep = 0;
  private previous: AgentEvent["type"] | undefined;

  add(event: AgentEvent, steps: Step[]): void {
    if (event.type === "final") return;
    const gap = this.clock && Math.max(0, event.at - this.clock);
    if (event.type === "reply") this.addReply(event, gap);
    else if (event.type === "batch") this.addBatch(event, steps, gap);
    this.clock = Math.max(this.clock, event.at);
    this.previous = event.type;
  }

  private addReply({ at, text, tokens }: Reply, gap: number): void {
    // After a reply that calls no tool, the agent was waiting.
    const isWork = this.previous !== "reply" && gap <= LONGEST_WORK_MS;
    this.expenses.push({
      key: keyOf(`${at} ${tokens.output} ${tokens.cacheRead} ${text.slice(0, 40)}`),
      step: this.lastStep + 1,
      at,
      steps: 0,
      ms: isWork ? gap : 0,
      tokens: tokens.input + tokens.output + tokens.cacheWrite,
      cacheReadTokens: tokens.cacheRead,
    });
  }

  private addBatch({ at, calls }: Batch, steps: Step[], gap: number): void {
    const reply = this.previous === "reply" ? this.expenses.pop() : undefined;
    this.expenses.push({
      // A call's id tells best whether this is a copy.
      key: keyOf(`${at} ${calls[0]?.id}`),
      step: this.lastStep + 1,
      at,
      steps: steps.length,
      ms: (reply?.ms ?? 0) + (gap <= longestWork(steps) ? gap : 0),
      tokens: reply?.tokens ?? 0,
      cacheReadTokens: reply?.cacheReadTokens ?? 0,
    });
    this.lastStep = steps.at(-1)?.n ?? this.lastStep;
  }
}
