// Tells what a person typed from the prompts that Claude Code makes itself.
import { withoutTag } from "../content";

const CLIENT_TAGS = ["system-reminder", "ide_opened_file", "ide_selection"];
const MACHINE_MADE =
  /^(?:<(?:task-notification|command-name|local-command-|bash-(?:input|stdout|stderr)|teammate-message)|Stop hook feedback:)/;

export const INTERRUPTED = "[Request interrupted";

/** What the person wrote, or undefined if the client made this prompt. */
export function humanText(raw: string): string | undefined {
  const text = CLIENT_TAGS.reduce(withoutTag, raw).trim();
  if (!text || MACHINE_MADE.test(text) || text.startsWith(INTERRUPTED)) return undefined;
  if (!text.startsWith("<command-message>")) return text;
  // A transcript spells out the slash command that a hook gets as it was typed.
  const inside = (tag: string) => text.split(`<${tag}>`)[1]?.split(`</${tag}>`)[0]?.trim() ?? "";
  return `${inside("command-name")} ${inside("command-args")}`.trim() || undefined;
}
