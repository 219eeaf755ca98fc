// What stands between a run and a clean verdict.
import { count } from "../../text/text";
import { type Episode, openEpisode } from "../episodes";
import { aboutAgent, named, quoting, stepList } from "../wording";
import { standingDoubt } from "./doubts";
import type { CheckRecord, RunRecord } from "./run";

export interface Problem {
  kind:
    | "trouble"
    | "halt"
    | "false-claim"
    | "unverified-claim"
    | "failing-checks"
    | "weakened-tests"
    | "blocked"
    | "unfinished";
  /** Null for the main agent. */
  agentId: string | null;
  step: number;
  text: string;
}

export interface AgentRecord {
  agentId: string | null;
  /** Steps ever recorded. */
  total: number;
  episodes: Episode[];
  run: RunRecord;
}

/** Trouble, halts and doubted claims, which are each agent's own. */
export function agentProblems({ agentId, total, episodes, run }: AgentRecord): Problem[] {
  const open = openEpisode(episodes);
  const problems: Problem[] = [];
  if (run.halted) problems.push({ kind: "halt", agentId, step: total, text: run.halted });
  // Weakened tests are a problem of their own, for as long as they stay so.
  else if (open && !open.muted && open.kind !== "weakened-tests") {
    problems.push({
      kind: "trouble",
      agentId,
      step: open.last,
      text: `${open.regime}. ${aboutAgent(open.finding)} (${stepList(open.steps)})`,
    });
  }
  const doubt = standingDoubt(run);
  if (doubt) problems.push({ kind: doubt.kind, agentId, step: doubt.step, text: doubt.text });
  return problems;
}

/** The problems of the work as a whole, which the main agent's record has. `isGone`: its client is no longer running. */
export function runProblems({ agentId, total, run }: AgentRecord, isGone = false): Problem[] {
  const problems: Problem[] = [];
  if (run.lastChange) problems.push(...run.checks.filter(isLeftFailing).map(failingCheck));
  for (const { agentId, step, text } of run.weakened) problems.push({ kind: "weakened-tests", agentId, step, text });

  const { refused } = run;
  const ending = run.ending ?? (isGone ? { cause: "exit" } : undefined);
  if (refused && ending && ending.cause !== "user") {
    const text = `The run ended after ${count(refused.count, "refused call")} that it did not get past, most recently ${named(refused)}.`;
    problems.push({ kind: "blocked", agentId, step: refused.n, text });
  }
  const how = ending && !run.halted && CUT_SHORT[ending.cause];
  if (how) {
    const text = `The run ${how} after ${count(total - run.from + 1, "step")}, with no final message${quoting(run.ending?.text)}`;
    problems.push({ kind: "unfinished", agentId, step: total, text });
  }
  return problems;
}

const CUT_SHORT: Record<string, string> = {
  error: "was stopped by an API error",
  "turn-limit": "reached its limit of turns",
  exit: "ended",
};

/** A check that is not there to be run has not failed, and neither has a script that the agent tried out. */
function isLeftFailing({ failure, counts, checks }: CheckRecord): boolean {
  if (!failure || failure.expected) return false;
  return (
    counts !== undefined ||
    (failure.kind !== "missing-program" && !(checks?.[0]?.guessed && failure.kind === "missing-file"))
  );
}

function failingCheck(check: CheckRecord): Problem {
  const { agentId, step, counts, failure, stale } = check;
  const how = counts?.failed ? `with ${count(counts.failed, counts.unit === "errors" ? "error" : "failure")} ` : "";
  const rerun = stale ? " It was not run again after the last change." : "";
  return {
    kind: "failing-checks",
    agentId,
    step,
    text: `${named(check)} failed ${how}when it was last run${quoting(failure?.line)}${rerun}`,
  };
}
