// Edits made blind, by line number or pattern, keep leaving a file that does not parse.
import type { Step } from "../../steps/step";
import { code, quote } from "../../text/text";
import { hasFailed, isSyntaxError } from "../failures";
import { type Rule, shortPath } from "./rule";

const WINDOW = 12;
const BREAKS = 2;

export const brokenEdits: Rule = {
  name: "broken-edits",
  find({ last, steps }) {
    if (!hasFailed(last) || !isSyntaxError(last.failure)) return;
    const recent = steps.slice(-WINDOW);
    const causeOf = (run: Step) => recent.findLast((step) => step.changes && step.n <= run.n);
    const isBlind = (edit: Step | undefined) =>
      edit?.file === causeOf(last)?.file && /^(?:sed|perl) /.test(edit?.label ?? "");
    const breaks = recent.filter((run) => run.failure && isSyntaxError(run.failure) && isBlind(causeOf(run)));
    const edits = new Set(breaks.map(causeOf));
    if (edits.size < BREAKS || breaks.at(-1) !== last) return;
    return {
      regime: "STUCK",
      steps: breaks,
      failing: last,
      finding: `${edits.size} in-place edits to ${code(shortPath(causeOf(last)?.file ?? ""))} were each followed by a syntax error, most recently ${quote(last.failure.line)}.`,
      advice: "They are not landing as intended; reading the block and replacing it whole would avoid the guesswork.",
    };
  },
};
