// What a kind of evidence is, and the helpers that rules share.
import type { Vector } from "../../embedding/vector";
import type { Step } from "../../steps/step";
import { code, count, inert } from "../../text/text";
import type { FailedStep } from "../failures";
import type { Goal } from "../goal";
import type { Regime } from "../regime";
import type { Trap } from "../traps";

export interface Scene {
  /** The step to judge. */
  last: Step;
  /** Recent work on the present goal, oldest first, ending with `last`. Notes and refusals are left out. */
  steps: Step[];
  goal: Goal | undefined;
  /** The vectors of these texts, or undefined without the model. Ask last: a missing vector loads the model. */
  vectors(texts: string[]): Vector[] | undefined;
  /** How this project got out of failures in earlier sessions. */
  traps(): Trap[];
}

export interface Evidence {
  regime: Regime;
  /** The steps that show it. */
  steps: Step[];
  /** What happened, as facts that the agent can check. */
  finding: string;
  /** One way out. */
  advice: string;
  /** The failure that is still unresolved, if the trouble is about one. */
  failing?: FailedStep;
}

export interface Rule {
  name: string;
  find(scene: Scene): Evidence | undefined;
  /** For trouble that does not fade as the work goes on: whether this step puts it right. */
  endedBy?(step: Step): boolean;
}

/** The steps after the last one that meets the test. */
export const after = (steps: Step[], test: (step: Step) => unknown): Step[] =>
  steps.slice(steps.findLastIndex(test) + 1);

/** The steps since the user last spoke: they may have changed something, or asked for another look. */
export const sincePrompt = (steps: Step[]): Step[] =>
  steps.slice(
    Math.max(
      0,
      steps.findLastIndex((step) => step.prompted),
    ),
  );

/** The changes made after `first` and up to `last`. */
export const changesBetween = (steps: Step[], first: Step, last: Step): Step[] =>
  steps.filter((step) => step.changes && step.n > first.n && step.n <= last.n);

/** Of these steps, the first and each one that came after a change. Adding a print statement is not one. */
export const attemptsAmong = <T extends Step>(chosen: T[], steps: Step[]): T[] =>
  chosen.filter(
    (step, i) => i === 0 || changesBetween(steps, chosen[i - 1] ?? step, step).some(({ edit }) => !edit?.probe),
  );

/** Different calls in one response were all made before any result was seen, so they count as one try. */
export const triesAmong = <T extends Step>(chosen: T[]): T[] =>
  chosen.filter((step, i) => step.batch !== chosen[i - 1]?.batch || step.call === chosen[i - 1]?.call);

export const shortPath = (path: string): string => inert(path.split(/[\\/]/).slice(-2).join("/"), 60);

/** How a steer names a call. */
export const named = ({ kind, tool, label }: Pick<Step, "kind" | "tool" | "label">): string =>
  kind === "run" || /^bash$/i.test(tool)
    ? code(label, 70)
    : code(`${tool} ${kind === "edit" || kind === "read" ? shortPath(label) : label}`, 70);

/** "3 edits to `src/auth.ts`", or "3 edits to 2 files", or "3 changes". */
export function describeChanges(changes: Step[]): string {
  if (!changes.every((step) => step.kind === "edit" && step.file)) return count(changes.length, "change");
  const files = [...new Set(changes.map((step) => step.file ?? ""))];
  return `${count(changes.length, "edit")} to ${files.length === 1 ? code(shortPath(files[0] ?? "")) : count(files.length, "file")}`;
}

/** The same command with other flags is much the same call. */
export const withoutFlags = ({ label }: Step): string => label.split(" -", 1)[0] ?? "";

/** The beginnings of the words in a text or a name, so that `retryLimit` meets `RETRIES`. */
export const stems = (text: string): string[] =>
  (text.match(/[A-Z]?[a-z]{3,}|[A-Z]{3,}/g) ?? []).map((word) => word.toLowerCase().slice(0, 4));

/** By its own name or its folder's. The folders above may be called anything. */
export const isTestFile = (path = ""): boolean =>
  /(?:^|[\\/])_{0,2}(?:tests?|specs?)_{0,2}[\\/][^\\/]+$|(?:(?:^|[\\/._-])(?:test|spec)[._-]|Tests?\.)[^\\/]*$/.test(
    path,
  );
