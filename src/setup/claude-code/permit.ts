// An agent's front matter can take tools away but cannot grant them, so a hook allows the commands that ours need.
// Whatever it does not recognise goes on to the client's usual permission check.
import { otherProgram } from "../on-path";

/** They read, or write only the monitor's own notes. */
const COMMANDS = "status|regime|lyapunov|trajectory|basin-depth|bifurcation|perturb|portrait|checkpoints?|record";
const OPTIONS = new Set("--json --session --agent --check -m --magnitude -n --steps --goal -h --help".split(" "));

/** For each of the client's shell tools, a word that it does not expand, split or run. */
const WORDS = {
  Bash: /[\w.,:=/@+-]+|'[^'\\\p{Cc}]*'|"[^"$`\\!\p{Cc}]*"/gu,
  // PowerShell takes the quotes off and hands the words to cmd.exe, which reads them again.
  PowerShell: /[\w.:=/+-]+|'[\p{L}\p{N} _.,:;=/?+-]+'|"[\p{L}\p{N} _.,:;=/?+'-]+"/gu,
};
type Shell = keyof typeof WORDS;
const MAX_LENGTH = 4000;

export function isPermitted(command: string, shell: Shell = "Bash"): boolean {
  const word = WORDS[shell];
  const plainCall = new RegExp(`^attractor (?:${COMMANDS})((?: (?:${word.source}))*)(?: 2>&1)?$`, "u");
  const words = command.length <= MAX_LENGTH ? plainCall.exec(command)?.[1] : undefined;
  if (words === undefined) return false;
  const options = (words.match(word) ?? []).flatMap((text) => /^["']?(-[^="']*)/.exec(text)?.[1] ?? []);
  return options.every((option) => OPTIONS.has(option));
}

/** What the PreToolUse hook prints for a payload. */
export function permit(payload: string): string {
  const { tool_name: tool, tool_input: input } = JSON.parse(payload);
  if (!Object.hasOwn(WORDS, tool) || typeof input.command !== "string") return "";
  if (!isPermitted(input.command, tool)) {
    // A rule that allows every command would let an agent clear its own run's problems.
    const mutes = /\battractor\s+mute\b/.test(input.command);
    return mutes ? decision("ask", "Only the user silences an AttractorFlow notice") : "";
  }
  // Leaving the sandbox is always the user's decision.
  if (input.dangerouslyDisableSandbox) return "";
  // Only for Bash can we put our own program first on the PATH.
  if (tool === "PowerShell" && otherProgram()) return "";
  return decision("allow", "An AttractorFlow command that changes none of your files");
}

const decision = (permissionDecision: "allow" | "ask", permissionDecisionReason: string): string =>
  JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision, permissionDecisionReason } });
