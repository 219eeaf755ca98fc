// A proposer turns a conversation into an update of the basins.
import type { Conversation } from "../rules/conversation";
import type { Basin } from "../rules/state";
import type { Occasion, Update } from "../rules/update";
import type { Cluster, Memory, Provenance } from "../stores/store";

export interface Proposal {
  summary: string;
  vibes: string[];
  /** Runs under the store's lock, on the memory as it is by then. It must be quick, and may be called again. */
  decide(
    memory: Memory,
    occasion: Occasion & { at: number; kind: "conversation" | "continuation" },
  ): { update: Update; clusters?: Cluster[] };
}

export interface Proposer extends Provenance {
  /** The slow part. Undefined if the conversation is about nothing. */
  propose(conversation: Conversation, memory: Memory): Promise<Proposal | undefined>;
  /** At most five keywords that cover all that the basin has had. */
  consolidate(basin: Basin): Promise<string[]>;
}
