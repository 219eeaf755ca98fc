// What evidence is, and the ways of looking at recent steps that its kinds share.
import type { Vector } from "../../embedding/vector";
import type { EvidenceKind } from "../../settings/evidence-kinds";
import { isScratchName } from "../../steps/paths";
import { type FailedStep, ranAt, type Step } from "../../steps/step";
import type { Goal } from "../goal";
import type { Regime } from "../regime";

/** All that detection knows when it judges one step. */
export interface Context {
  last: Step;
  /** Recent work on the present goal, oldest first, ending with `last`. Notes and refusals are left out. */
  steps: Step[];
  /** What `last` printed, if it is short enough to quote. */
  printed: () => string;
  goal: Goal | undefined;
  project: string | null;
  /** The files that the agent has made in this run. */
  created: string[];
  /** By their texts. */
  vectors: (text: string) => Vector | undefined;
  traps: KnownTrap[];
  /** The agent has stopped after `last`, so no later step will show more. */
  finishing?: boolean;
}

/** A failure that earlier sessions have met. */
export interface KnownTrap {
  /** Hashes of its error lines. */
  errors: number[];
  /** What got past it, in a sentence that is safe in a prompt. */
  remedy: string;
}

/** A change that made tests ask for less. */
export interface Loss {
  step: number;
  path: string;
  /** What has to come back: test cases, marks that skip them, and exact assertions. */
  cases: number;
  skips: number;
  assertions: number;
  deleted?: true;
}

export interface Evidence {
  kind: EvidenceKind;
  regime: Regime;
  /** 1 is enough by itself, unless the policy asks for more. */
  strength: number;
  /** The steps that show it. */
  steps: Step[];
  /** What happened, as facts that the agent can check. */
  finding: string;
  /** One thing to check. */
  advice: string;
  /** The failure that is still unresolved, if the trouble is about one. */
  failing?: FailedStep;
  losses?: Loss[];
}

/** Evidence that cannot be judged until these texts have vectors. */
export interface NeedsVectors {
  needs: string[];
}

export type Finder = (context: Context) => Evidence | NeedsVectors | undefined;

/** Weaker evidence is not worth putting into words, even beside other kinds. */
export const FAINT = 0.6;

/** The steps after the last one that meets the test. */
export const after = <T extends Step>(steps: T[], test: (step: T) => unknown): T[] =>
  steps.slice(steps.findLastIndex(test) + 1);

/** The steps since the user last spoke: they may have changed something, or asked for another look. */
export function sincePrompt(steps: Step[]): Step[] {
  const prompted = steps.findLastIndex((step) => step.prompted);
  return steps.slice(Math.max(0, prompted));
}

/** The changes that were made after `first` had run, and before `last` did. */
export const changesBetween = (steps: Step[], first: Step, last: Step): Step[] =>
  steps.filter((step) => step.changes && step.n > ranAt(first) && step.n <= ranAt(last));

/** Whether a change was meant to alter what `run` does. A print statement, a comment or a script on the side is not. */
export function isAttempt({ edits }: Step, run?: Step): boolean {
  const isAside = (path: string) => run !== undefined && isScratchName(path) && !run.files?.includes(path);
  return !edits?.every((edit) => edit.probe || edit.cosmetic || isAside(edit.path));
}

/** Of these steps, the first and each one that came after an attempt. */
export function attemptsAmong<T extends Step>(chosen: T[], steps: Step[]): T[] {
  return chosen.filter(
    (step, i) =>
      i === 0 || changesBetween(steps, chosen[i - 1] ?? step, step).some((change) => isAttempt(change, step)),
  );
}

/** Different calls in one response were all made before any result was seen, so they count as one try. */
export function triesAmong<T extends Step>(chosen: T[]): T[] {
  return chosen.filter((step, i) => step.batch !== chosen[i + 1]?.batch || step.call === chosen[i + 1]?.call);
}

export const editedFiles = (changes: Step[]): string[] => [
  ...new Set(changes.flatMap(({ edits = [] }) => edits.map(({ path }) => path))),
];

/** The period, if the last steps go round in one. `length` says how many steps it takes to show a period. */
export function periodOf(steps: Step[], length: (period: number) => number): number | undefined {
  return [2, 3, 4, 5, 6].find((period) => {
    const tail = steps.slice(-length(period)).map(({ action }) => action);
    const goesRound = tail.every((action, i) => action === tail[i % period]);
    return tail.length === length(period) && goesRound && new Set(tail).size > period / 2;
  });
}
