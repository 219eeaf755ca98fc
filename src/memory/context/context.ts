// `attractor context`. It changes nothing, and loads nothing that it was not asked for.
import { homedir } from "node:os";
import { readText } from "../../files/files";
import { emptyState, type MemoryState } from "../rules/state";
import { MEMORY_VERSION, stateSchema } from "../stores/format";
import { memoryPath, projectName, usesWorker } from "../stores/location";
import { contextBlock } from "./block";

export interface ContextOptions {
  /** The block's greatest length. By default, 4,000 characters. */
  maxChars?: number;
  /** Adds a session's regime: the one with this id or, for `true`, the current one. */
  session?: string | boolean;
  /** Adds this project's traps. */
  traps?: boolean;
  /** Only the basins that came up in this project. */
  project?: boolean;
  /** Where "this project" is. By default CLAUDE_PROJECT_DIR, or else the working directory. */
  folder?: string;
}

export async function currentState(): Promise<MemoryState> {
  if (usesWorker()) return (await import("../service/remote")).remoteService().state();
  // Not through the file store, whose lock takes longer to load than all of this takes to run.
  const text = readText(memoryPath());
  if (text === undefined) return emptyState();
  try {
    const { version, state } = JSON.parse(text);
    if (version === MEMORY_VERSION) return stateSchema.parse(state);
  } catch {
    // The file store says what is wrong with it.
  }
  return (await (await import("../stores/file-store")).fileStore.read()).state;
}

export async function contextOf(state: MemoryState, options: ContextOptions = {}) {
  const { maxChars, session, traps, project, folder = process.env.CLAUDE_PROJECT_DIR || process.cwd() } = options;
  const extras = session || traps ? (await import("../context-extras")).extrasFor(folder, session, traps) : undefined;
  const text = contextBlock(state, { maxChars, projects: project ? namesAbove(folder) : undefined, ...extras?.lines });
  return { text, ...extras?.data };
}

/** We may be anywhere inside the project. */
function namesAbove(folder: string): string[] {
  const inside = folder.startsWith(homedir()) ? folder.slice(homedir().length) : folder;
  return [projectName(folder), ...inside.split(/[\\/]/)];
}
