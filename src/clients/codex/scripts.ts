// Newer models have one tool, which runs JavaScript, and call the shell and the patch tool from there. Codex notes most
// of those calls as they end. The rest can be told only from the script's text and from what it printed.
import type { ToolCall } from "../../events/events";
import { textOf } from "../content";
import { isRefusal, type Result, readJsonResult, readResult, withoutRemarks } from "./results";

export interface Script {
  id: string;
  source: string;
  /** How many of its commands and patches Codex has noted. */
  commands: number;
  patches: number;
}

const STRING = ['"', "'", "`"]
  .map((quote) => String.raw`${quote}[^${quote}\\]*(?:\\[\s\S][^${quote}\\]*)*${quote}`)
  .join("|");
const PATCH_FAILURE = /^(?:Error: )?(apply_patch verification failed[\s\S]*)/m;
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/** The string literals between two patterns. */
function stringsIn(source: string, before: string, after = ""): string[] {
  return [...source.matchAll(new RegExp(`${before}(${STRING})${after}`, "g"))].map(([, literal = ""]) =>
    literal
      .slice(1, -1)
      .replace(/\\(?:u([\da-fA-F]{4})|([\s\S]))/g, (_, code, letter) =>
        code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPED[letter] ?? letter),
      ),
  );
}

/** A value that is put together from pieces is left out. */
const valuesOf = (key: string, source: string) => stringsIn(source, String.raw`\b${key}["']?:\s*`, String.raw`\s*[,}]`);

/** The calls of a finished script that Codex did not note. */
export function unnotedCalls({ id, source, commands, patches }: Script, output: unknown): ToolCall[] {
  const [first = "", ...rest] = (Array.isArray(output) ? output : [output]).map((block) =>
    textOf(block?.text ?? block),
  );
  const { output: opening, status } = readResult(first, false);
  const printed = [opening, ...rest].filter(Boolean);
  const error = first.startsWith("Script failed") ? printed.at(-1)?.replace(/^Script error:\n/, "") : undefined;
  const calls: ToolCall[] = [];

  const patch = stringsIn(source, String.raw`(?=.\*{3} Begin Patch)`)[patches];
  const complaint = printed.find((text) => PATCH_FAILURE.test(text));
  if (complaint && (patch !== undefined || source.includes("apply_patch("))) {
    const reason = PATCH_FAILURE.exec(complaint)?.[1] ?? "";
    calls.push({ id: `${id}-patch`, tool: "apply_patch", input: { patch }, output: reason, status: "failed" });
    // Unless the script caught that, it went no further.
    if (error !== undefined) return calls;
  }
  if (commands > 0) return calls;

  let result = resultOf(printed.filter((text) => text !== complaint || calls.length === 0));
  if (status) result = { output: "", status };
  else if (error !== undefined) result = { output: error, status: isRefusal(error) ? "refused" : "failed" };
  const command = valuesOf("cmd", source).join("\n");
  if (command) {
    const [workdir] = valuesOf("workdir", source);
    return [...calls, { id, tool: "exec_command", input: { command, workdir }, ...result }];
  }
  if (calls.length + patches > 0) return calls;
  const tool = /\btools\.(\w+)\(/.exec(source)?.[1] ?? "script";
  const job = /\bsession_id["']?:\s*(\d+)/.exec(source)?.[1];
  return [{ id, tool, input: job ? { session_id: job } : { patch, code: source }, ...result }];
}

/** Most scripts print only a command's output, and drop its exit code. */
function resultOf(printed: string[]): Result {
  const results = printed.map((text) => readJsonResult(text) ?? { output: withoutRemarks(text), exitHidden: true });
  const failed = results.some(({ status }) => status === "failed");
  return {
    output: results.map(({ output }) => output).join("\n"),
    status: failed ? "failed" : undefined,
    exitHidden: !failed && (results.length === 0 || results.some(({ exitHidden }) => exitHidden)),
  };
}
