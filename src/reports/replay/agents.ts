// Prices each agent's record. A fork repeats its origin, so what an earlier record had is not counted again.
import { type Cost, costBetween, totalCost } from "./cost";
import type { EpisodeReport, Finding } from "./findings";
import type { AgentRecord } from "./records";

export interface AgentReport extends Omit<AgentRecord, "episodes" | "expenses"> {
  /** The cost is of what came after `spokenAt`, up to `to`. It is `repeated` if an earlier record had it. */
  episodes: (EpisodeReport & { cost: Cost; repeated: boolean })[];
  cost: Cost;
  findings: (Finding & { repeated?: boolean })[];
}

/** Give the function that it returns each record, always in the same order. */
export function countingOnce(): (record: AgentRecord) => AgentReport {
  const seen = new Set<number>();
  const isNew = (key: number) => seen.size < seen.add(key).size;

  return ({ episodes, expenses: all, findings, ...agent }) => {
    const expenses = all.filter(({ key }) => isNew(key));
    const costOfLoop = ({ group, from, step, to }: Finding) =>
      group === "loop" && all.length > 0
        ? { cost: costBetween(all, batchOf(from), to), afterSteer: costBetween(all, step + 1, to) }
        : {};
    const batchOf = (n: number) => all.findLast(({ step }) => step <= n)?.step ?? n;
    return {
      ...agent,
      cost: totalCost(expenses),
      episodes: episodes.map(({ key, ...episode }) => ({
        ...episode,
        cost: costBetween(expenses, episode.spokenAt + 1, episode.to),
        repeated: !isNew(key),
      })),
      findings: findings.map(({ key, ...finding }) => ({
        ...finding,
        ...costOfLoop(finding),
        repeated: (key !== undefined && !isNew(key)) || undefined,
      })),
    };
  };
}

/** One line of `replay --json`. */
export const jsonLine = ({ findings: _, detail: __, ...agent }: AgentReport) => agent;
