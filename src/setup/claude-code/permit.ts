// An agent's front matter can take tools away but cannot grant them, so a hook allows the commands that ours need.
// Whatever it does not recognise goes on to the client's usual permission check.

/** They read, or write only the monitor's own notes. */
const COMMANDS = "status|regime|lyapunov|trajectory|basin-depth|bifurcation|perturb|portrait|checkpoints?|record";
const OPTIONS = new Set("--json --session --agent --check -m --magnitude -n --steps --goal -h --help".split(" "));

/** A word that no shell expands, splits or runs. */
const WORD = /[\w.,:=/@+-]+|'[^'\\\p{Cc}]*'|"[^"$`\\!\p{Cc}]*"/gu;
const PLAIN_CALL = new RegExp(`^attractor (?:${COMMANDS})((?: (?:${WORD.source}))*)(?: 2>&1)?$`, "u");
const MAX_LENGTH = 4000;

export function isPermitted(command: string): boolean {
  const words = command.length <= MAX_LENGTH ? PLAIN_CALL.exec(command)?.[1] : undefined;
  if (words === undefined) return false;
  const options = (words.match(WORD) ?? []).flatMap((word) => /^["']?(-[^="']*)/.exec(word)?.[1] ?? []);
  return options.every((option) => OPTIONS.has(option));
}

/** What the PreToolUse hook prints for a payload. */
export function permit(payload: string): string {
  const { tool_name: tool, tool_input: input } = JSON.parse(payload);
  // Leaving the sandbox is always the user's decision.
  if (tool !== "Bash" || input.dangerouslyDisableSandbox) return "";
  if (typeof input.command !== "string" || !isPermitted(input.command)) return "";
  return JSON.stringify({
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "allow",
      permissionDecisionReason: "An AttractorFlow command that changes none of your files",
    },
  });
}
