// A change to the memory. The first five fields are what a model may propose, and are named as it writes them.
import type { Months } from "./state";

export interface BasinSeed {
  label: string;
  description: string;
  keywords: string[];
}

export interface BasinChange {
  id: string;
  weight_delta: number;
  new_keywords?: string[];
  remove_keywords?: string[];
}

export interface Update {
  basin_updates?: BasinChange[];
  new_connections?: { from: string; to: string; reason?: string }[];
  emerging_patterns?: string[];
  new_basin?: (BasinSeed & { conversations?: number; months?: Months }) | null;
  phase_shift?: boolean;
  /** Basins that the user names. */
  add_basins?: BasinSeed[];
  /** With `into`, that basin inherits the conversations, projects and connections. */
  remove_basins?: { id: string; into?: string }[];
  /** Conversations that were counted under no basin, and have turned out to belong to this one. */
  adoptions?: { id: string; conversations: number; months: Months }[];
  describe_basins?: { id: string; label: string; description: string }[];
  consolidations?: { id: string; keywords: string[] }[];
  /** Patterns that a basin now stands for. */
  settled_patterns?: string[];
}

/** An update with nothing left out, and every value within its limits. */
export interface CleanUpdate extends Required<Update> {
  basin_updates: Required<BasinChange>[];
  new_connections: { from: string; to: string; reason: string }[];
  new_basin: (BasinSeed & { conversations: number; months?: Months }) | null;
}

/** The circumstances of an update, which the rules cannot look up for themselves. */
export interface Occasion {
  /** Milliseconds since 1970. By default, no time has passed. */
  at?: number;
  /** The project's name. */
  project?: string;
  /** An edit moves no weight and counts as no conversation. By default, a conversation. */
  kind?: "conversation" | "continuation" | "edit";
}
