// One search is respelled again and again, and finds nothing. A list of different names that are all absent is an audit.
import type { Step } from "../../steps/step";
import { quote } from "../../steps/text";
import { after, type Rule, sincePrompt, triesAmong } from "./rule";

const SEARCHES = 5;

const stems = ({ query = "" }: Step): string[] =>
  (query.match(/[A-Z]?[a-z]{3,}|[A-Z]{3,}/g) ?? []).map((word) => word.toLowerCase().slice(0, 5));

export const emptySearches: Rule = {
  name: "empty-searches",
  find({ last, steps }) {
    const empty = triesAmong(after(sincePrompt(steps), (step) => step.kind !== "search" || step.lines > 0));
    if (empty.length < SEARCHES) return;
    const related = stems(last)
      .map((stem) => empty.filter((step) => stems(step).includes(stem)))
      .find((sharing) => sharing.length >= SEARCHES);
    if (!related) return;
    return {
      regime: "STUCK",
      steps: related,
      finding: `${related.length} searches for much the same thing, from ${quote(related[0]?.query ?? "", 50)} to ${quote(last.query ?? "", 50)}, have all found nothing.`,
      advice:
        "It may go by another name or live elsewhere; following the code from a known entry point would show which.",
    };
  },
};
