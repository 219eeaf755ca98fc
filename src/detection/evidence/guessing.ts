// Call after call fails, with the same complaint about something else, with nothing looked up in between: names, paths or tools are being guessed.
import { quote } from "../../text/text";
import { hasFailed } from "../failures";
import { after, named, type Rule, sincePrompt, triesAmong } from "./rule";

const FAILURES = 5;

/** The name that was tried differs from one message to the next, but the complaint about it does not. */
const ending = (line: string) => line.split(" ").slice(-2).join(" ");

export const guessing: Rule = {
  name: "guessing",
  find({ last, steps, goal }) {
    if (!hasFailed(last)) return;
    // Edits that fail together were mostly made together, on one wrong assumption.
    const failures = triesAmong(
      after(
        sincePrompt(steps),
        (step) =>
          !step.flagged ||
          !step.failure ||
          step.check ||
          step.changes ||
          step.waits ||
          step.tool === "Edit" ||
          ending(step.failure.line) !== ending(last.failure.line),
      ),
    );
    const guesses = new Set(failures.map(({ call }) => call)).size;
    if (guesses < FAILURES || failures.length <= (goal?.repeats ?? 0)) return;
    return {
      regime: "STUCK",
      steps: failures,
      failing: last,
      finding: `${failures.length} calls in a row have failed, most recently ${named(last)} with ${quote(last.failure.line)}.`,
      advice: "Looking up what is really there, or what is allowed, would be quicker than another guess.",
    };
  },
};
