// What the memory knows. Times are ISO 8601 strings. Anything that can be derived is left to measures.ts.
import { hash } from "../../text/text";

/** How many conversations there were in each month, by its year and number in UTC, as in "2026-03". */
export type Months = Record<string, number>;

/** A lasting area of work. */
export interface Basin {
  id: string;
  label: string;
  description: string;
  /** From 0.05 to 1. The weights always average 0.35. */
  weight: number;
  keywords: string[];
  /** The first keywords that it was given, which newer ones never push out. */
  founding: string[];
  /** Keywords pushed out since the last consolidation, for the next one to consider. */
  evicted: string[];
  capHits: number;
  consolidationCount: number;
  /** Its weight at each recent update, oldest first. Time draws these to the mean, as it does the weight. */
  trajectory: number[];
  /** The names of the projects that it came up in, the latest last. */
  projects: string[];
  lastActive: string;
  conversationCount: number;
  /** Those that release 0.1.0 counted are not among them. */
  months?: Months;
}

export interface Connection {
  from: string;
  to: string;
  reason: string;
  /** 1 when it was last seen. It fades, and the connection goes. */
  strength: number;
}

/** A theme that has no basin yet. */
export interface Pattern {
  text: string;
  count: number;
  /** Grows by 1 with each mention, and fades as a connection does. */
  strength: number;
}

export interface MemoryState {
  /** In the order they were made. */
  basins: Basin[];
  connections: Connection[];
  patterns: Pattern[];
  phase: number;
  lastUpdated: string;
  updateCount: number;
  /** Less than `updateCount` by the number of times that a conversation was resumed. */
  conversationCount: number;
}

export const MAX_BASINS = 64;
export const MAX_KEYWORDS = 10;
/** In characters. */
export const TEXT_LIMITS = { label: 60, description: 300, keyword: 40, reason: 120, pattern: 100 };

export const emptyState = (): MemoryState => ({
  basins: [],
  connections: [],
  patterns: [],
  phase: 1,
  lastUpdated: new Date(0).toISOString(),
  updateCount: 0,
  conversationCount: 0,
});

export const monthOf = (time: string): string => time.slice(0, "2026-03".length);

export function addMonths(a: Months = {}, b: Months = {}): Months {
  const names = [...new Set([...Object.keys(a), ...Object.keys(b)])].sort();
  return Object.fromEntries(names.map((month) => [month, (a[month] ?? 0) + (b[month] ?? 0)]));
}

export const sameText = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

/** The label's letters and digits, in any script, with hyphens between. */
export function basinId(label: string): string {
  const folded = label.normalize("NFKC").toLowerCase();
  const words = folded.match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu);
  return words?.join("-").slice(0, TEXT_LIMITS.label) ?? `basin-${hash(label).toString(36)}`;
}
