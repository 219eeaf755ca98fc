// Pairs each call with its result. Codex writes a result twice: as an item when the work ends, and later as the output
// that the model is given. Only the item is there when a hook runs, and some calls have none, so the first one counts.
import type { ToolCall } from "../../events/events";
import { textOf } from "../content";
import type { Item, Payload } from "./records";
import { parseObject, readResult, statusOfExit, withoutRemarks } from "./results";
import { type Script, unnotedCalls } from "./scripts";

type OpenCall = Pick<ToolCall, "id" | "tool" | "input"> & { failed?: boolean };

const SHELL = /^(?:exec_command|shell|shell_command|local_shell|container\.exec)$/;
/** Codex applies this itself, and starts no shell. */
const PATCH_BY_SHELL = /^(?:cd \S+ && )?apply_?patch\b/;
/** The id of a call that a script made. */
const INNER = /^exec-/;

export class Calls {
  private readonly open = new Map<string, OpenCall>();
  private script: Script | undefined;

  /** Whether some call still lacks its result. */
  get isWaiting(): boolean {
    return this.open.size > 0 || this.script !== undefined;
  }

  begin({ call_id: id, name = "local_shell", namespace, input: text, arguments: json, action }: Payload): void {
    if (!id) return;
    if (name === "exec" && text !== undefined) {
      this.script = { id, source: text, commands: 0, patches: 0 };
      return;
    }
    const tool = namespace?.startsWith("mcp") ? `${namespace}__${name}` : name;
    const input =
      text === undefined ? (typeof json === "string" ? parseObject(json) : Object(action)) : { input: text };
    const command = input.cmd ?? input.command;
    const line = Array.isArray(command) ? command.join("\n") : String(command);
    if (!SHELL.test(tool)) this.open.set(id, { id, tool, input });
    else if (PATCH_BY_SHELL.test(line)) this.open.set(id, { id, tool: "apply_patch", input: { patch: line } });
    // The other arguments say how long to wait and how much to show, and do not make it another command.
    else this.open.set(id, { id, tool: "exec_command", input: { command, workdir: input.workdir } });
  }

  /** The call that this item ends, if it does. */
  note(item: Item): ToolCall[] {
    const { id = "", status, changes, exit_code: code } = item;
    const isInner = INNER.test(id);
    if (changes && (isInner || this.open.has(id))) {
      this.open.delete(id);
      if (isInner && this.script) this.script.patches++;
      const outcome = status === "declined" ? "refused" : status === "failed" ? "failed" : undefined;
      return [
        { id, tool: "apply_patch", input: { patch: patchOf(changes) }, output: item.stderr ?? "", status: outcome },
      ];
    }
    if (code === undefined) {
      if (status === "failed") Object.assign(this.open.get(id) ?? {}, { failed: true });
      return [];
    }
    if (isInner && this.script) this.script.commands++;
    // A command that outlived its call ends during a poll.
    const call = isInner
      ? { id, tool: "exec_command", input: { command: item.command, workdir: item.cwd && folderOf(item.cwd) } }
      : (this.open.get(id) ?? this.pollOf(item.process_id));
    if (!call) return [];
    this.open.delete(call.id);
    const output = withoutRemarks(item.aggregated_output ?? "");
    return [{ ...call, output, status: status === "declined" ? "refused" : statusOfExit(code) }];
  }

  /** The calls that this output ends. */
  answer({ call_id: id = "", output }: Payload): ToolCall[] {
    const { script } = this;
    if (script?.id === id) {
      this.script = undefined;
      return unnotedCalls(script, output);
    }
    const { failed, ...call } = this.open.get(id) ?? {};
    if (!("tool" in call)) return [];
    this.open.delete(id);
    const result = readResult(textOf(output), /^(?:exec_command|write_stdin|apply_patch)$/.test(call.tool));
    return [{ ...call, ...result, status: result.status ?? (failed ? "failed" : undefined) }];
  }

  /** The calls that will get no result now. */
  abandon(): ToolCall[] {
    const calls = [...this.open.values()];
    this.open.clear();
    this.script = undefined;
    return calls.map(({ id, tool, input }) => ({ id, tool, input, output: "", status: "interrupted" }));
  }

  private pollOf(process: string | undefined): OpenCall | undefined {
    return [...this.open.values()].find(
      ({ tool, input }) => tool === "write_stdin" && `${input.session_id}` === process,
    );
  }
}

/** Newer versions give a URL, which may be from another system than ours. */
function folderOf(cwd: string): string {
  if (!cwd.startsWith("file://")) return cwd;
  const path = cwd.replace(/^file:\/\/(?:\/(?=\w:))?/, "");
  return path.replace(/(?:%[\da-f]{2})+/gi, (bytes) => Buffer.from(bytes.replaceAll("%", ""), "hex").toString());
}

/** What was changed, as the patch that would do it. */
function patchOf(changes: NonNullable<Item["changes"]>): string {
  const files = Object.entries(changes).map(
    ([path, { type, unified_diff: diff = "", content = "", move_path: to }]) => {
      if (type === "add") return `*** Add File: ${path}\n${content.replace(/\n$/, "").replace(/^/gm, "+")}`;
      if (type === "delete") return `*** Delete File: ${path}`;
      return `*** Update File: ${path}\n${to ? `*** Move to: ${to}\n` : ""}${diff}`;
    },
  );
  return files.join("\n");
}
