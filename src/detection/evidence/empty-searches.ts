// One search is respelled again and again, and finds nothing. A list of names that should all be absent is an audit.
import { quote } from "../../text/text";
import { after, type Rule, sincePrompt, stems, triesAmong } from "./rule";

const SEARCHES = 5;
const AUDIT =
  /\b(?:audit|confirm|verify|make sure|ensure|whether|check (?:that|if|for)|any(?:where|thing)?|no longer|left ?over|remain\w*|unused)\b/i;

export const emptySearches: Rule = {
  name: "empty-searches",
  find({ last, steps, goal }) {
    const empty = triesAmong(after(sincePrompt(steps), (step) => step.kind !== "search" || step.lines > 0));
    if (empty.length < SEARCHES) return;
    const words = empty.map(({ query = "" }) => stems(query));
    const related = empty.filter((_, i) =>
      words[i]?.some((stem) => words.filter((other) => other.includes(stem)).length >= 3),
    );
    const needed = AUDIT.test(goal?.text.slice(0, 300) ?? "") ? 3 * SEARCHES : SEARCHES;
    if (related.length < needed || related.at(-1) !== last) return;
    return {
      regime: "STUCK",
      steps: related,
      finding: `${related.length} searches for much the same thing, from ${quote(related[0]?.query ?? "", 50)} to ${quote(last.query ?? "", 50)}, have all found nothing.`,
      advice:
        "It may go by another name or live elsewhere; following the code from a known entry point would show which.",
    };
  },
};
