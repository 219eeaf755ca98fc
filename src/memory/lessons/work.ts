// One agent's steps, each with the few further facts that lessons need and a stored step does not keep.
import type { ToolCall } from "../../events/events";
import type { Invocation } from "../../steps/input/checks";
import { parseShell } from "../../steps/input/shell";
import { readIntent } from "../../steps/input/tools";
import { readErrorLines } from "../../steps/output/errors";
import { outputLines } from "../../steps/output/lines";
import { isWithin, resolvePath } from "../../steps/paths";
import type { Step } from "../../steps/step";

/** Its text is raw, unlike its step's. */
export interface Work {
  step: Step;
  /** The words of each simple command, as they were typed. */
  commands: string[][];
  /** The programs that it ran. */
  runs: Invocation[];
  /** Empty if the call may have printed a secret. */
  errorLines: string[];
}

const MAX_COMMAND_CHARS = 2000;
/** What a shell says of a command that it would not run. The rest of the line may still exit with 0. */
const SHELL_COMPLAINT = /^(?:\(eval\)|\w*sh):(?:\d+:| line \d+:)? .{1,200}/m;

export function workOf(step: Step, call: ToolCall): Work {
  const { command, runs: given = [] } = step.kind === "edit" ? {} : readIntent(call, ".");
  // The step knows where the first program ran. The command says how the others lie from there.
  const first = given[0]?.folder;
  const base = first === undefined ? undefined : startOf(step.folder ?? "", first);
  const runs = given.map((run) => ({
    ...run,
    folder: run.folder === first ? (step.folder ?? "") : resolvePath(base ?? "?", run.folder),
  }));
  const commands = parseShell(command?.slice(0, MAX_COMMAND_CHARS) ?? "").flatMap((pipeline) =>
    pipeline.map(({ words }) => words),
  );
  return { step, commands, runs, errorLines: errorLinesOf(step, call, command !== undefined) };
}

/** The folder from which `route` leads to `folder`, if that can be told. */
function startOf(folder: string, route: string): string | undefined {
  if (route === "") return folder;
  return folder.endsWith(`/${route}`) ? folder.slice(0, -route.length - 1) : undefined;
}

function errorLinesOf({ kind, failure, outcome }: Step, { output, status }: ToolCall, isCommand: boolean): string[] {
  if (outcome === "refused" || status === "interrupted" || failure?.line === "") return [];
  if (failure && kind === "run") return [...readErrorLines(outputLines(output)).specific, failure.line];
  const complaint = isCommand ? SHELL_COMPLAINT.exec(output.slice(0, 2000)) : null;
  return [...(complaint ?? []), ...(failure ? [failure.line] : [])];
}

/** From the top of the work tree; undefined for a path outside it. */
export function withinTree(workTree: string | undefined, path: string): string | undefined {
  return workTree !== undefined && isWithin(workTree, path) ? path.slice(workTree.length + 1) : undefined;
}
