// Tells what a person typed from the prompts that Codex makes itself.
import { withoutTag } from "../content";

/** Its own messages open with a tag in snake case. The sentences are what its buttons and /init send. */
const MACHINE_MADE =
  /^(?:<(?:[a-z]+(?:_[a-z]+)+|heartbeat|skill)[ >]|# AGENTS\.md instructions|Implement the plan\.$|PLEASE IMPLEMENT THIS PLAN:|Generate a file named AGENTS\.md that serves)/;
/** An editor puts the open files and the selection before this line. */
const REQUEST = "## My request for Codex:";

/** What the person wrote; empty if the client made this prompt. */
export function humanText(raw: string): string {
  const text = withoutTag(raw.split(REQUEST).at(-1) ?? "", "stdin").trim();
  return MACHINE_MADE.test(text) ? "" : text;
}
