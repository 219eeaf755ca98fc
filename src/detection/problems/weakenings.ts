// Tests that were weakened, on record until they are put back.
import type { Step } from "../../steps/step";
import type { Evidence, Loss } from "../evidence/evidence";
import { type Result, repeats, testsRun } from "../failures";

export interface Weakening {
  agentId: string | null;
  step: number;
  text: string;
  losses: Loss[];
  /** The run that was failing, or the commit that was turned down. */
  failed: Result;
  /** The agent has been asked to mention it. */
  told?: true;
}

export const MAX_WEAKENINGS = 10;

export function addWeakening(
  run: { weakened: Weakening[] },
  { steps, losses, finding }: Evidence,
  agentId: string | null,
): void {
  const [failed] = steps;
  if (!losses || !failed) return;
  const { call, action, kind, outcome, checks, counts, failure } = failed;
  const isCovered = (old: Weakening) => old.losses.every(({ step }) => losses.some((loss) => loss.step === step));
  const weakening = {
    agentId,
    step: losses[0]?.step ?? failed.n,
    text: finding,
    losses,
    failed: { call, action, kind, outcome, checks, counts, failure },
  };
  run.weakened = [...run.weakened.filter((old) => old.agentId !== agentId || !isCovered(old)), weakening].slice(
    -MAX_WEAKENINGS,
  );
}

/** Takes what the step gives back off the losses, and says whether none is left. */
export function isPutBack(weakening: Weakening, step: Step): boolean {
  const { failed } = weakening;
  if (!failed.checks) return step.commits === "checked" && step.action === failed.action && !step.failure;
  const allRan =
    repeats(step, failed) &&
    step.outcome !== "unknown" &&
    (weakening.losses.every(({ path }) => path === "") ||
      (testsRun(failed) > 0 &&
        failed.counts?.unit === "tests" &&
        testsRun(step) >= testsRun(failed) &&
        (step.counts?.skipped ?? 0) <= failed.counts.skipped));
  for (const edit of step.edits ?? []) {
    const spare = { cases: edit.cases ?? 0, skips: -(edit.skips ?? 0), assertions: edit.assertions ?? 0 };
    const isWhole = edit.operation === "restore" || (edit.operation === "write" && spare.skips >= 0);
    weakening.losses = weakening.losses.filter((loss) => {
      if (loss.path === "" || (edit.path !== loss.path && edit.path !== ".")) return true;
      if (isWhole && (edit.operation === "restore" || loss.deleted)) return false;
      for (const name of ["cases", "skips", "assertions"] as const) {
        const returned = Math.max(0, Math.min(loss[name], spare[name]));
        if (edit.operation === "change") [loss[name], spare[name]] = [loss[name] - returned, spare[name] - returned];
      }
      return loss.deleted || loss.cases + loss.skips + loss.assertions > 0;
    });
  }
  // As many tests may run as before, and still ask for less.
  if (allRan) weakening.losses = weakening.losses.filter(({ assertions }) => assertions > 0);
  return weakening.losses.length === 0;
}
