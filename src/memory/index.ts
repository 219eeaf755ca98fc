// The memory, for other applications. Whatever reads a file or loads a model is imported when it is first used.
import type { ContextOptions } from "./context/context";
import type { ChatMessage, IngestOptions } from "./library-input";
import type { MemoryReport } from "./rules/measures";
import type { IngestResult } from "./service/pipeline";

export { type BlockOptions, contextBlock } from "./context/block";
export type { ContextOptions } from "./context/context";
export type { ChatMessage, IngestOptions } from "./library-input";
export type { ApiOptions, Engine, EngineOptions } from "./proposers/engines/engine";
export { apiEngine, cliEngine } from "./proposers/engines/lazy";
export { buildUpdatePrompt, type Prompt } from "./proposers/prompts";
export { applyUpdate } from "./rules/apply";
export type { BasinReport, MemoryReport } from "./rules/measures";
export { parseUpdate } from "./rules/parse";
export { type Basin, type Connection, emptyState, type MemoryState, type Pattern } from "./rules/state";
export type { BasinChange, BasinSeed, Occasion, Update } from "./rules/update";
export type { Ingested, IngestResult, Skipped } from "./service/pipeline";

/** The block that `attractor context` prints; empty if there is nothing to say. */
export const context = async (options?: ContextOptions): Promise<string> =>
  (await import("./library")).context(options);

/** What `attractor memory show --json` prints. */
export const readMemory = async (): Promise<MemoryReport> => (await import("./library")).readMemory();

/** Learns from a conversation. Given the same one again with more turns, it takes only those. */
export const ingest = async (
  conversation: string | readonly ChatMessage[],
  options?: IngestOptions,
): Promise<IngestResult> => (await import("./library")).ingest(conversation, options);
