// The likeliest cause of a failure, where the steps show one.
import { baseName, isScratchName, isTestFile, isWithin, resolvePath } from "../steps/paths";
import type { Step } from "../steps/step";
import { code } from "../text/text";
import { type Context, changesBetween, type Evidence, editedFiles } from "./evidence/evidence";
import { overlap } from "./failures";
import { shortPath } from "./wording";

export interface Cause {
  /** What the steps show, and one thing to check. */
  text: string;
  /** The factor by which it strengthens the evidence: with a cause to name, it is worth speaking sooner. */
  boost: number;
}

const BOOST = { copy: 1.3, moved: 1.5, trap: 3.5, timeout: 1.2, scratch: 1.5, syntax: 1.3 };

const FINDERS = [knownTrap, anotherCopy, movedShell, timeLimit, scratchScript, missingProgram, wrongAboutFile];

export function findCause(evidence: Evidence, context: Context): Cause | undefined {
  if (evidence.kind !== "same-result" && evidence.kind !== "no-progress") return undefined;
  for (const find of FINDERS) {
    const cause = find(evidence, context);
    if (cause) return cause;
  }
  return undefined;
}

const changesIn = ({ steps: shown }: Evidence, { steps, last }: Context): Step[] =>
  changesBetween(steps, shown[0] ?? last, last);

function knownTrap({ failing }: Evidence, { traps }: Context): Cause | undefined {
  const trap = failing && traps.find((each) => overlap(each, failing.failure) >= 0.8);
  return trap && { text: trap.remedy, boost: BOOST.trap };
}

const BUILD_OUTPUT = /\/(?:dist|build|out|lib)\//;
const withoutExtension = (path: string) => path.replace(/(?:\.d)?\.\w+$/, "");

/** How many names at the end two paths share, whatever their extensions. */
function sharedEnding(a: string, b: string): string[] {
  const [ours, theirs] = [a, b].map((path) => withoutExtension(path).split("/").reverse()) as [string[], string[]];
  const differs = ours.findIndex((name, i) => name !== theirs[i]);
  return ours.slice(0, differs < 0 ? undefined : differs);
}

function isCopyOf(edited: string, printed: string): boolean {
  const shared = sharedEnding(edited, printed);
  // Half the world's packages have a `src/index.ts`.
  const telling = shared.filter((name) => !/^(?:src|lib|index|main|__init__|mod|utils?)$/.test(name));
  if (telling.length < 2 || !printed.startsWith("/") || printed.endsWith(`/${edited}`)) return false;
  // A tool that runs in a package's folder prints paths from there, and we resolve them from the shell's.
  const folder = withoutExtension(printed).slice(0, -shared.join("/").length);
  return !edited.startsWith(folder);
}

function anotherCopy(evidence: Evidence, context: Context): Cause | undefined {
  const edited = editedFiles(changesIn(evidence, context)).filter((path) => !isTestFile(path));
  const allEdited = editedFiles(context.steps);
  const runs = evidence.steps.at(-1)?.kind === "run" ? context.steps.filter(({ kind }) => kind === "run") : [];
  const ran = runs.flatMap(({ files = [] }) => files).reverse();
  for (const path of edited) {
    // If a traceback has been through the edited file itself, that is the copy that runs.
    if (context.steps.some((step) => step.kind === "run" && step.files?.includes(path) && step.failure)) continue;
    const copy = ran.find((other) => !allEdited.includes(other) && isCopyOf(path, other));
    if (copy) {
      const step = runs.findLast(({ files }) => files?.includes(copy))?.n;
      const text = `Step ${step} names ${code(copy, 120)}, but you edited ${code(path, 120)}. It is worth checking which copy is loaded.`;
      return { text, boost: BOOST.copy };
    }
    const built = context.last.files?.find(
      (other) => other !== path && withoutExtension(other.replace(BUILD_OUTPUT, "/src/")) === withoutExtension(path),
    );
    const rebuilt = context.steps.findLast(
      (step) => step.checks?.some(({ kind }) => kind === "build") || step.edits,
    )?.checks;
    if (built && !rebuilt) {
      const text = `The output names the built file ${shortPath(built)}, and no build was seen after the edit. It is worth checking whether that file is out of date.`;
      return { text, boost: BOOST.copy };
    }
  }
  return undefined;
}

function movedShell({ failing }: Evidence, { project }: Context): Cause | undefined {
  const root = project && resolvePath("", project);
  const { folder, files = [], failure } = failing ?? {};
  if (failure?.kind !== "missing-file" || !root || !folder || folder === root || !isWithin(root, folder))
    return undefined;
  // As in `packages/dom/packages/dom/src`: the path was written for the project's root.
  const inner = folder.slice(root.length + 1);
  const meantForRoot = files.some((path) => path.startsWith(`${folder}/${inner.split("/")[0]}/`));
  const text = `These commands ran in ${code(inner)}, and not in the project's root. It is worth checking which folder their paths are meant to start from.`;
  return { text, boost: meantForRoot ? BOOST.moved : 1 };
}

function timeLimit({ failing }: Evidence): Cause | undefined {
  if (failing?.failure.kind !== "timeout" || failing.counts) return undefined;
  const text =
    "A time limit is what stops it. If it only needs longer, it is worth running it in the background with its output in a file.";
  return { text, boost: BOOST.timeout };
}

function scratchScript(evidence: Evidence, context: Context): Cause | undefined {
  const { failing } = evidence;
  const [script] = failing?.files ?? [];
  const edited = editedFiles(changesIn(evidence, context));
  if (
    failing?.kind !== "run" ||
    !script ||
    !context.created.includes(script) ||
    edited.length === 0 ||
    edited.some((path) => path !== script)
  )
    return undefined;
  if (!isScratchName(script) && !/^(?:test|check|verify|try|example|demo)[_-]/.test(baseName(script))) return undefined;
  const text = `What keeps failing is ${shortPath(script)}, which you wrote, and these edits have changed nothing else. It is worth checking whether more work on that script brings the task any closer.`;
  return { text, boost: BOOST.scratch };
}

function missingProgram({ failing }: Evidence): Cause | undefined {
  if (failing?.failure.kind !== "missing-program") return undefined;
  const text =
    "It may not be installed, or may belong to another interpreter or environment. It is worth checking how the project's own docs or scripts set it up.";
  return { text, boost: 1 };
}

function wrongAboutFile(evidence: Evidence, context: Context): Cause | undefined {
  const { failing, steps } = evidence;
  if (failing?.failure.kind === "stale-edit") {
    const text =
      "The file is not what these edits assume. It is worth reading the part in question again, and copying the text from there.";
    return { text, boost: 1 };
  }
  if (!steps.every((step) => step.failure?.kind === "syntax") || changesIn(evidence, context).length === 0)
    return undefined;
  return {
    text: "The edits keep leaving code that does not parse. It is worth reading the whole block, and replacing it in one piece.",
    boost: BOOST.syntax,
  };
}
