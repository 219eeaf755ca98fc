// The one pipeline: conversation, proposer, update, store, and a consolidation if one is due.

import { sum } from "../../geometry/geometry";
import { safeLine } from "../../redaction/safe-line";
import { fault } from "../../text/errors";
import { messageOf } from "../../text/text";
import type { Proposal, Proposer } from "../proposers/proposer";
import { applyUpdate } from "../rules/apply";
import { type Conversation, excerpt, firstUncounted, markCounted, safely, withKeys } from "../rules/conversation";
import { consolidationDue } from "../rules/keywords";
import { entropyOf, type Trend, trendOf } from "../rules/measures";
import type { MemoryState } from "../rules/state";
import type { Update } from "../rules/update";
import { advance, type Memory, type MemoryStore, type Provenance, type Run } from "../stores/store";

export interface Ingested {
  applied: true;
  summary: string;
  vibes: string[];
  basins_touched: string[];
  new_connections: number;
  emerging_patterns: string[];
  new_basin: string | null;
  entropy: number;
  trajectory: Trend;
  /** What failed after the update was stored: the log, or a consolidation, which the next ingest tries again. */
  warnings: string[];
}

export interface Skipped {
  applied: false;
  reason: "already counted" | "nothing to learn" | "forgotten";
}

export type IngestResult = Ingested | Skipped;

/** The `code` of an error that the proposer, and not the store, is the cause of. */
export const PROPOSER_FAILED = "EPROPOSER";

/** A failed proposal changes nothing, and is thrown. */
export async function ingestInto(
  store: MemoryStore,
  proposer: Proposer,
  conversation: Conversation,
  now = Date.now(),
): Promise<IngestResult> {
  const memory = await store.read();
  const all = withKeys(conversation.messages);
  const start = firstUncounted(all, memory.counted);
  const since = conversation.since === undefined ? 0 : Math.max(conversation.since, memory.forgottenAt);
  const fresh = all.slice(start).filter(({ at = 0 }) => at >= since);
  const messages = excerpt(fresh).filter(({ content, files }) => content || files?.length);
  if (messages.length === 0 || (start > 0 && !messages.some(({ role }) => role === "user"))) {
    return { applied: false, reason: start > 0 ? "already counted" : "nothing to learn" };
  }

  const run = runOf(proposer, { messages }, now);
  const proposal = await proposer
    .propose(safely({ ...conversation, since }, messages), memory)
    .catch(async (cause: unknown) => {
      const error = safeLine(messageOf(cause), 500);
      await logRun(store, { ...run, error });
      throw fault(PROPOSER_FAILED, error);
    });
  if (!proposal) return { applied: false, reason: "nothing to learn" };

  const occasion = {
    at: Math.min(now, fresh.at(-1)?.at || now),
    project: conversation.project,
    kind: start > 0 ? "continuation" : "conversation",
  } as const;
  let change: { before: MemoryState; update: Update } | undefined;
  const stored = await store.update((current) => {
    change = undefined;
    if (current.forgottenAt !== memory.forgottenAt || firstUncounted(all, current.counted) !== start) return undefined;
    const { update, clusters = current.clusters } = proposal.decide(current, occasion);
    change = { before: current.state, update };
    const counted = markCounted(current.counted, fresh);
    return advance({ ...current, clusters, counted }, applyUpdate(current.state, update, occasion), proposer);
  });
  if (stored.forgottenAt !== memory.forgottenAt) return { applied: false, reason: "forgotten" };
  // Another ingest counted some of this conversation meanwhile.
  if (!change) return ingestInto(store, proposer, conversation, now);

  const { before, update } = change;
  const warnings = [
    ...(await logRun(store, { ...run, ...outcomeOf(proposal, update, before, stored.state), applied: true })),
    ...(await consolidateDue(store, proposer, stored.state)),
  ];
  return resultOf(proposal, update, before, stored.state, warnings);
}

/** A log that cannot be written is a warning: it must not hide what became of the ingest. */
const logRun = (store: MemoryStore, run: Run): Promise<string[]> =>
  store.log(run).then(
    () => [],
    (error: unknown) => [`the run was not logged: ${safeLine(messageOf(error), 500)}`],
  );

/** What a proposer would do with the whole conversation, counted or not. A failure is part of the answer. */
export async function tryProposer(proposer: Proposer, conversation: Conversation, memory: Memory): Promise<Run> {
  const messages = excerpt(withKeys(conversation.messages));
  const run = runOf(proposer, { messages }, Date.now());
  try {
    const proposal = await proposer.propose(safely(conversation, messages), memory);
    if (!proposal) return { ...run, error: "it found no subject in the conversation" };
    const { update } = proposal.decide(memory, { kind: "conversation", at: Date.now() });
    return { ...run, ...outcomeOf(proposal, update, memory.state, applyUpdate(memory.state, update)) };
  } catch (error) {
    return { ...run, error: safeLine(messageOf(error), 500) };
  }
}

const runOf = ({ engine, model }: Provenance, { messages }: Conversation, now: number): Run => ({
  ts: new Date(now).toISOString(),
  engine,
  model,
  transcript: messages.findLast(({ content }) => content)?.key ?? "",
  transcriptChars: sum(messages.map(({ content }) => content.length)),
  applied: false,
});

function outcomeOf({ summary, vibes }: Proposal, update: Update, before: MemoryState, after: MemoryState) {
  return {
    summary: safeLine(summary, 1000),
    vibes,
    update,
    entropyBefore: entropyOf(before.basins),
    entropyAfter: entropyOf(after.basins),
    trajectoryAfter: trendOf(after.basins),
  };
}

function resultOf(proposal: Proposal, update: Update, before: MemoryState, after: MemoryState, warnings: string[]) {
  const ids = after.basins.map(({ id }) => id);
  return {
    applied: true,
    summary: proposal.summary,
    vibes: proposal.vibes,
    basins_touched: ids.filter((id) => update.basin_updates?.some((change) => change.id === id)),
    new_connections: after.connections.filter(({ strength }) => strength === 1).length,
    emerging_patterns: update.emerging_patterns ?? [],
    new_basin: ids.find((id) => !before.basins.some((basin) => basin.id === id)) ?? null,
    entropy: entropyOf(after.basins),
    trajectory: trendOf(after.basins),
    warnings,
  } satisfies Ingested;
}

async function consolidateDue(store: MemoryStore, proposer: Proposer, state: MemoryState): Promise<string[]> {
  const warnings: string[] = [];
  for (const due of state.basins.filter(consolidationDue)) {
    try {
      const consolidations = [{ id: due.id, keywords: await proposer.consolidate(due) }];
      await store.update((memory) => {
        // Another ingest may have done it meanwhile.
        if (!memory.state.basins.some((basin) => basin.id === due.id && consolidationDue(basin))) return undefined;
        return { ...memory, state: applyUpdate(memory.state, { consolidations }, { kind: "edit" }) };
      });
    } catch (error) {
      warnings.push(`the keywords of ${due.id} were not consolidated: ${safeLine(messageOf(error), 500)}`);
    }
  }
  return warnings;
}
