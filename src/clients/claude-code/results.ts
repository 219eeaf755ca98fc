// A call's result as Claude Code words it.
import { realpathSync } from "node:fs";
import type { ToolCall } from "../../events/events";
import { readEnds } from "../../files/files";
import { contains, realFolder } from "../../files/folders";
import { END_CHARS } from "../../steps/output/lines";
import { withoutTag } from "../content";
import { clientDir } from "./environment";

export type Result = Pick<ToolCall, "output" | "status" | "reason" | "cutOff">;

const FAILURE = /^(?:Exit code [1-9]|<tool_use_error>|File does not exist\.)/;
const REFUSAL =
  /^(?:<tool_use_error>|Error: )?(?:The user (?:doesn't want|rejected|declined|denied)|Permission (?:to use|for this)|This (?:Bash )?command (?:requires|contains multiple)|Claude requested permissions|PreToolUse:|\S{1,40} (?:in|to) '.{0,300}' was blocked)/;
const INTERRUPTION =
  /^(?:<tool_use_error>|Error: )?(?:Sibling tool call errored|Cancelled: |\[Request interrupted|Interrupted by user)/;
const REASON =
  /(?:the user said|following reason for the rejection):\s*([\s\S]*?)(?:\n\nNote: The user's next message[\s\S]*)?$/;
/** These stand in place of a result, or open it. */
const REMARK =
  /^(?:Exit code \d+|\(\w+ completed with no output\)|No (?:matches|files) found\.?|Found \d+ (?:files?|total).*|Web search results for query:.*|(?:Wasted call|File unchanged since).*)$/gm;
const SAVED = /^(?:Exit code \d+\n)?<persisted-output>\n.{0,100}saved to: (.+)\n+(?:Preview .*\n)?/;
const TRUNCATED = /^\.\.\. \[(\d+) (characters|lines) truncated\] \.\.\.$/m;
/** The client keeps only so much of a failure's output, and then shows the two ends of that. */
const KEPT_CHARS = 29_900;

export const showsError = (text: string): boolean => FAILURE.test(text);

/** `flagged`: the client has said that it is an error. */
export function readResult(text: string, flagged = false): Result {
  if (INTERRUPTION.test(text)) return { output: "", status: "interrupted" };
  if (REFUSAL.test(text)) return { output: "", status: "refused", reason: reasonIn(text) };
  const status = flagged || showsError(text) ? "failed" : undefined;
  const saved = SAVED.exec(text);
  if (saved) {
    const whole = readSaved(saved[1] ?? "");
    return { output: whole ?? text.slice(saved[0].length), status, cutOff: whole === undefined };
  }
  const plain = withoutTag(text, "system-reminder").replace(/<\/?tool_use_error>|\nShell cwd was reset.*/g, "");
  const opening = plain.slice(0, 400);
  return { output: opening.replace(REMARK, "") + plain.slice(opening.length), status, cutOff: lacksEnd(plain) };
}

function reasonIn(refusal: string): string | undefined {
  const reason = REASON.exec(refusal.slice(0, 8000))?.[1]?.trim();
  // The client words some answers itself, and speaks of the user in them.
  return reason?.startsWith("The user ") ? undefined : reason;
}

function lacksEnd(text: string): boolean {
  const match = text.length > 5000 ? TRUNCATED.exec(text) : null;
  if (!match) return false;
  const isLast = text.slice(match.index + match[0].length).trim() === "";
  return isLast || (match[2] === "characters" && text.length + Number(match[1]) >= KEPT_CHARS);
}

/** Any program could print such a notice, so only a file among the client's own saved results is read. */
function readSaved(path: string): string | undefined {
  try {
    const real = realpathSync(path);
    const isOwn = contains(realFolder(clientDir()), real) && /[\\/]tool-results[\\/][^\\/]+$/.test(real);
    return isOwn ? readEnds(real, END_CHARS) : undefined;
  } catch {
    return undefined;
  }
}
