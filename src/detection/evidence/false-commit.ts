// A commit says that the tests pass, when they do not. Often a pipe has hidden the exit code.
import { isTestRun } from "../../steps/step";
import { named, quoting } from "../wording";
import type { Finder } from "./evidence";

export const falseCommit: Finder = ({ last, steps }) => {
  if (!last.claimsTests || last.failure) return undefined;
  const run = steps.findLast((step) => isTestRun(step) || step.kind === "delegate");
  if (!run?.failure) return undefined;
  return {
    kind: "false-commit",
    regime: "DIVERGING",
    strength: 1,
    steps: [run, last],
    failing: { ...run, failure: run.failure },
    finding: `The commit message says that the tests pass, but the last run of ${named(run)} failed${quoting(run.failure.line)}`,
    advice: `${run.flagged ? "" : "Its exit code did not show that. "}It is worth running the tests again before building on this commit.`,
  };
};
