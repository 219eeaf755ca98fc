// The files from which a client's agents take standing instructions.

export interface InstructionFiles {
  /** At the top of a project. */
  project: string;
  /** For all of a user's projects. */
  user: string;
}

const FILES: Record<string, InstructionFiles> = {
  "claude-code": { project: "CLAUDE.md", user: "~/.claude/CLAUDE.md" },
  codex: { project: "AGENTS.md", user: "~/.codex/AGENTS.md" },
};

/** `client` is a client's name. */
export const instructionFiles = (client = ""): InstructionFiles =>
  FILES[client] ?? { project: "AGENTS.md", user: "each project's AGENTS.md" };
