// One thing to check when a failure stays and its cause is not known. It has to fit what the agent has already tried.
import type { FailedStep, Step } from "../steps/step";

/** `changes` are those that were made while it stayed. */
export function adviceFor({ kind, failure, checks, waits }: FailedStep, changes: Step[]): string {
  if (waits) return STOPPED;
  if (kind !== "run")
    return "Similar calls are likely to fail too. It is worth reading the whole message, and dealing with what it reports first.";
  if (changes.length === 0) {
    const next = checks ? "working from the output that you already have" : "dealing with what the error reports first";
    return `No edit came in between. It is worth ${next}.`;
  }
  if (!changes.some(({ edits }) => edits?.some(({ added }) => added)))
    return "It is worth dealing with what the error reports before trying again.";
  if (failure.kind === "diagnostic")
    return "It is worth reading the code that the error points to, and any definitions that it names, before another edit.";
  if (changes.some(({ edits }) => edits?.some(({ probe }) => probe))) {
    return "If the print statements have not shown why, it is worth cutting the case down to the smallest that still fails.";
  }
  return "The cause may be in code that has not been changed. It is worth tracing the failure back from where it shows, before another edit.";
}

export const STOPPED = "What you are waiting for may have stopped. It is worth checking whether it is still running.";
