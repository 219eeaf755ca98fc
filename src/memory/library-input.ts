// What other applications give to `ingest`.
import type { Engine } from "./proposers/engines/engine";

/** A message as chat APIs write it. Only the text of the user and the assistant is read. */
export interface ChatMessage {
  role: string;
  content: string | readonly { type: string; text?: string }[] | null;
}

export interface IngestOptions {
  /** The name of the project that the conversation belongs to. */
  project?: string;
  /** Has a language model propose the update. By default, the proposer is the one in the settings. */
  engine?: Engine;
  model?: string;
  summaryModel?: string;
}
