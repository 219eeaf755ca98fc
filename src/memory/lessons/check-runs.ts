// The checks that one agent ran, as commands that another could run again.
import { safeLine } from "../../redaction/safe-line";
import { checkOf, type Invocation } from "../../steps/input/checks";
import type { CheckRun } from "./digest";
import { type Work, withinTree } from "./work";

const MAX_COMMAND_CHARS = 120;
const MAX_NARROW = 5;
const FORMATTER = /^(?:\S+ ){0,3}(?:\w*fmt|format|black)(?: |$)|^(?:\S+ )?prettier .*--write/;
/** A path, or an option that selects tests by name. */
const NARROWS =
  /^(?!\.\/\.\.\.$|\.\/?$|(?:tests?|spec|src)\/?$)[^-].*[/.]|::|^(?:-[tk]|-run|--(?:filter|grep|testNamePattern))(?:=|$)/;
/** They change only what is printed. */
const VERBOSITY = /^(?:-v+|--verbose|--no-color|-count=1)$/;

export function checkRunsIn(work: Work[], workTree: string | undefined): CheckRun[] {
  const found = new Map<string, CheckRun>();
  for (const one of work) {
    const { step } = one;
    // Another failure, such as a missing program, may have kept all of them from running.
    const ran = step.outcome !== "refused" && !step.failure?.kind?.startsWith("missing");
    // A formatter is no check to a step, only a change.
    const runs = ran && step.kind === "run" && (step.checks || step.changes) ? one.runs : [];
    for (const run of runs) {
      const kind = kindOf(run, runs.length === 1 && step.checks?.[0]?.kind === "test");
      const folder = withinTree(workTree, run.folder);
      const words = [...run.variables, ...run.words].filter((word) => !VERBOSITY.test(word));
      const command = words.join(" ");
      // Only a command that can be pasted as it is.
      const isWhole = !words.some((word) => /[\s|*$]/.test(word)) && safeLine(command, MAX_COMMAND_CHARS) === command;
      if (!kind || folder === undefined || !isWhole) continue;
      const key = `${folder}\n${command}`;
      const passed = step.outcome === "ok" || (kind === "format" && !step.failure) || found.get(key)?.passed === true;
      const narrow = run.words.slice(1).some((word) => NARROWS.test(word));
      found.set(key, { kind, command, folder: safeLine(folder, 120), narrow, passed });
    }
  }
  const all = [...found.values()];
  return [...all.filter(({ narrow }) => !narrow), ...all.filter(({ narrow }) => narrow).slice(-MAX_NARROW)];
}

function kindOf(run: Invocation, printedTotals: boolean): CheckRun["kind"] | undefined {
  if (printedTotals) return "test";
  // As in `tox -e lint`, where the program's name suggests tests.
  if (run.words.at(-1) === "lint" && checkOf(run)) return "lint";
  return checkOf(run)?.kind ?? (run.words[0] !== "git" && FORMATTER.test(run.words.join(" ")) ? "format" : undefined);
}
