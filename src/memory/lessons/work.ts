// One agent's steps, each with the few further facts that lessons need and a stored step does not keep.
import type { ToolCall } from "../../events/events";
import type { Invocation } from "../../steps/input/checks";
import { parseShell } from "../../steps/input/shell";
import { readIntent } from "../../steps/input/tools";
import { readErrorLines } from "../../steps/output/errors";
import { outputLines } from "../../steps/output/lines";
import { isWithin, resolvePath } from "../../steps/paths";
import type { Step } from "../../steps/step";
import type { ChangedLine } from "./digest";
import { changedLines } from "./lint-fixes";

const MAX_COMMAND_CHARS = 2000;
/** What a shell says of a command that it would not run. The rest of the line may still exit with 0. */
const SHELL_COMPLAINT = /^(?:\(eval\)|\w*sh):(?:\d+:| line \d+:)? .{1,200}/m;

/** Its text is raw, unlike its step's. Most steps teach nothing, so a command is taken apart only when asked for. */
export class Work {
  /** Empty if the call may have printed a secret. */
  readonly errorLines: string[];
  /** For a linter that failed, the lines of its output. */
  readonly findings?: string[];
  readonly changes: ChangedLine[] = [];
  private readonly call: ToolCall;
  private parts?: { commands: string[][]; runs: Invocation[] };

  constructor(
    readonly step: Step,
    call: ToolCall,
    followsLint = false,
  ) {
    this.call = { ...call, input: step.kind === "edit" ? {} : call.input, output: "" };
    this.errorLines = this.errorLinesIn(call);
    if (failedLint(step) && this.errorLines.length > 0) this.findings = outputLines(call.output);
    if (followsLint && step.edits) this.changes = readIntent(call, "").edits.flatMap(changedLines);
  }

  /** The words of each simple command, as they were typed. */
  get commands(): string[][] {
    return this.parse().commands;
  }

  /** The programs that it ran. */
  get runs(): Invocation[] {
    return this.parse().runs;
  }

  private parse() {
    if (this.parts) return this.parts;
    const { command = "", runs = [] } = readIntent(this.call, ".");
    // The step knows where the first program ran. The command says how the others lie from there.
    const { folder = "" } = this.step;
    const first = runs[0]?.folder ?? "";
    const start = startOf(folder, first) ?? "?";
    this.parts = {
      commands: parseShell(command.slice(0, MAX_COMMAND_CHARS)).flatMap((pipeline) =>
        pipeline.map(({ words }) => words),
      ),
      runs: runs.map((run) => ({ ...run, folder: run.folder === first ? folder : resolvePath(start, run.folder) })),
    };
    return this.parts;
  }

  private errorLinesIn({ output, status }: ToolCall): string[] {
    const { kind, failure } = this.step;
    if (status === "refused" || status === "interrupted" || failure?.line === "") return [];
    if (failure && kind === "run") return [...readErrorLines(outputLines(output)).specific, failure.line];
    const complaint = shellComplaint(output);
    return [...(complaint && this.commands.length > 0 ? [complaint] : []), ...(failure ? [failure.line] : [])];
  }
}

export const lints = ({ checks = [] }: Step): boolean => checks.some(({ kind }) => kind === "lint");
export const failedLint = (step: Step): boolean => step.failure !== undefined && lints(step);

export const shellComplaint = (output: string): string | undefined => SHELL_COMPLAINT.exec(output.slice(0, 2000))?.[0];

/** The folder from which `route` leads to `folder`, if that can be told. */
function startOf(folder: string, route: string): string | undefined {
  if (route === "") return folder;
  return folder.endsWith(`/${route}`) ? folder.slice(0, -route.length - 1) : undefined;
}

/** From the top of the work tree; undefined for a path outside it. */
export function withinTree(workTree: string | undefined, path: string): string | undefined {
  return workTree !== undefined && isWithin(workTree, path) ? path.slice(workTree.length + 1) : undefined;
}
