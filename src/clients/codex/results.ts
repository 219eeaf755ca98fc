// A call's result as Codex words it.
import type { ToolCall } from "../../events/events";

export type Result = Pick<ToolCall, "output" | "status" | "exitHidden">;

/** The lines before a command's output. Most of them differ on every run. */
const PREAMBLE =
  /^(?:Command: [\s\S]*?\n(?=Chunk ID: ))?(?:(?:Chunk ID|Wall time|Process|Exit code|Original token count|Total output lines|Script)\b.*\n)+Output:\n?/;
const EXIT_CODE = /^(?:Process exited with code|Exit code:) (-?\d+)$/m;
const RUNNING = /^Process running with session ID \d+$/m;
const TRUNCATED = /^(?:Warning: truncated output.*\n|Total output lines: \d+\n|\.\.\. \d+ bytes omitted \.\.\.\n)+/;

const INTERRUPTION = /^(?:Wall time.*\n)?(?:command )?aborted(?: by user|$)/;
const REFUSAL =
  /^.{0,2000}?(?:rejected by user|approval request failed|blocked by (?:policy|PreToolUse hook)|; reject command|patch rejected: )/;
const TOOL_ERROR = /^(?:unsupported (?:custom tool )?call|failed to parse function arguments|unable to |\w+ failed: )/;

export const statusOfExit = (code: number): Result["status"] => (code === 0 ? undefined : "failed");

export const withoutRemarks = (output: string): string => output.replace(TRUNCATED, "");

/** `hasExitCode`: it is a command or a patch, which did not run at all if its result has no preamble. */
export function readResult(text: string, hasExitCode: boolean): Result {
  const [preamble] = PREAMBLE.exec(text) ?? [];
  if (preamble === undefined) {
    if (INTERRUPTION.test(text)) return { output: "", status: "interrupted" };
    const older = hasExitCode ? readJsonResult(text) : undefined;
    if (older) return older;
    if (REFUSAL.test(text)) return { output: "", status: "refused" };
    return { output: text, status: hasExitCode || TOOL_ERROR.test(text) ? "failed" : undefined };
  }
  const output = withoutRemarks(text.slice(preamble.length));
  const [running] = RUNNING.exec(preamble) ?? [];
  // A later poll is joined to its command by this line.
  if (running) return { output: `${running}\n${output}` };
  const code = EXIT_CODE.exec(preamble)?.[1];
  return { output, status: code === undefined ? undefined : statusOfExit(Number(code)) };
}

/** Older versions give a command's result as JSON, and so does a script that prints the whole of one. */
export function readJsonResult(text: string): Result | undefined {
  const { output, metadata, exit_code: code = Object(metadata).exit_code, session_id: job } = parseObject(text);
  if (typeof output !== "string") return undefined;
  if (typeof code === "number") return { output: withoutRemarks(output), status: statusOfExit(code) };
  return typeof job === "number" ? { output: `Process running with session ID ${job}\n${output}` } : undefined;
}

/** Empty if the text is no JSON object. */
export function parseObject(text: string): Record<string, unknown> {
  try {
    return text.startsWith("{") ? JSON.parse(text) : {};
  } catch {
    return {};
  }
}

export const isRefusal = (text: string): boolean => REFUSAL.test(text);
