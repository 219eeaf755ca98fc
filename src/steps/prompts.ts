// What a prompt means for the monitor: a new goal, more of the same, or nothing.
import { withoutTag } from "./content";

const CLIENT_TAGS = ["system-reminder", "ide_opened_file", "ide_selection"];
const MACHINE_MADE =
  /^(?:<(?:task-notification|command-name|local-command-|bash-(?:input|stdout|stderr)|teammate-message)|\[Request interrupted|Stop hook feedback:)/;

/** What the person wrote, or undefined if the client made this prompt. */
export function humanText(raw: string): string | undefined {
  const text = CLIENT_TAGS.reduce(withoutTag, raw).trim();
  if (!text || MACHINE_MADE.test(text)) return undefined;
  if (!text.startsWith("<command-message>")) return text;
  // A transcript spells out the slash command that a hook gets as it was typed.
  const inside = (tag: string) => text.split(`<${tag}>`)[1]?.split(`</${tag}>`)[0]?.trim() ?? "";
  return `${inside("command-name")} ${inside("command-args")}`.trim() || undefined;
}

const SLASH_COMMAND = /^\/[\w:.-]+(?:\s|$)/;
const CARRY_ON =
  /^(?:(?:please|yes|yep|ok(?:ay)?|sure|no|nope|hmm+)\b[\s,.!]*)*(?:continue|proceed|go (?:on|ahead)|carry on|keep (?:going|trying|at it)|try (?:again|harder|something)|retry|fix (?:it|that|this)\b)/i;
const NOT_FIXED =
  /\bstill\b|\b(?:same|that) (?:error|problem|issue|failure|result|thing)\b|\b(?:did|does)(?:n['’]?t| not) (?:work|help|fix)|\bnot (?:fixed|working) (?:yet|either)|\bno (?:change|luck|difference)\b|\b(?:fail(?:s|ed|ing)?|broken?) again\b/i;
// Too short to state a task, in any language: "yes", "do it", "続けて".
const SHORT_BYTES = 16;

/** Whether the prompt keeps the present goal, and the evidence gathered under it. */
export function isFollowUp(text: string): boolean {
  const opening = text.slice(0, 160);
  return (
    new TextEncoder().encode(opening).length <= SHORT_BYTES ||
    SLASH_COMMAND.test(opening) ||
    CARRY_ON.test(opening) ||
    NOT_FIXED.test(opening)
  );
}

export const isSlashCommand = (text: string): boolean => SLASH_COMMAND.test(text);

const NUMBERS = "two three four five six seven eight nine ten eleven twelve".split(" ");
const COUNTED_REPEATS = new RegExp(
  `\\b(?:re-?run|run|repeat|try|retry|execute|call|poll|check|hit|benchmark|measure)\\b[^\\n]{0,100}?\\b(\\d{1,3}|${NUMBERS.join("|")}) ?(?:more |separate )?(?:times|x|rounds)\\b`,
  "i",
);
const OPEN_REPEATS =
  /\b(?:repeatedly|in a loop|in batches|over and over|(?:a few|several|many|multiple) times|keep (?:polling|checking|retrying|(?:re-?)?running)|every (?:\d+ ?|few )?(?:s|secs?|seconds?|min|minutes?)|flak(?:y|iness))\b/i;
const OPEN_ALLOWANCE = 20;

/** How many identical attempts the prompt asks for; 0 if it does not ask for repetition. */
export function repeatsAsked(text: string): number {
  const opening = text.slice(0, 1000);
  const times = COUNTED_REPEATS.exec(opening)?.[1]?.toLowerCase();
  if (times) return Number(times) || NUMBERS.indexOf(times) + 2;
  return OPEN_REPEATS.test(opening) ? OPEN_ALLOWANCE : 0;
}
