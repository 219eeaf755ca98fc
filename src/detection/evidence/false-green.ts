// The agent commits with a message that says the tests pass, when they do not. Often a pipe has hidden the exit code.
import { falseClaim } from "../claims";
import { hasFailed } from "../failures";
import type { Rule } from "./rule";

export const falseGreen: Rule = {
  name: "false-green",
  find({ last, steps }) {
    if (last.failure || !/\b(?:git commit|gh pr create)\b/.test(last.label)) return;
    const claim = falseClaim(last.label.replace(/^.*?(?:-\w*m|--title|--body) /, ""), steps, "The commit");
    const run = steps.find(({ n }) => n === claim?.step);
    if (!claim || !run || !hasFailed(run)) return;
    return {
      regime: "DIVERGING",
      steps: [run, last],
      failing: run,
      finding: claim.finding,
      advice: `${run.flagged ? "" : "The exit code did not show it, as happens through a pipe. "}What follows would be built on a failing state.`,
    };
  },
};
