// Variants of one address all bring the same short answer, such as a sign-in page, in different words and with no error.
import { dot } from "../../embedding/vector";
import { embeddedText } from "../../steps/step";
import { quote } from "../../text/text";
import { after, type Rule, sincePrompt, triesAmong } from "./rule";

const FETCHES = 4;
const SHORT_LINES = 3;
const ALIKE = 0.7;

const host = (url = "") => /^\w+:\/\/([^/]+)/.exec(url)?.[1];

export const sameAnswer: Rule = {
  name: "same-answer",
  find({ last, steps, vectors }) {
    const site = last.kind === "fetch" && host(last.query);
    if (!site) return;
    const fetches = triesAmong(
      after(sincePrompt(steps), (step) => host(step.query) !== site || step.lines > SHORT_LINES),
    ).slice(-FETCHES);
    if (fetches.length < FETCHES) return;
    const points = vectors(fetches.map(embeddedText));
    if (!points?.every((a) => points.every((b) => dot(a, b) >= ALIKE))) return;
    return {
      regime: "STUCK",
      steps: fetches,
      finding: `${FETCHES} fetches in a row from ${quote(site, 60)} gave much the same short answer, most recently ${quote(last.excerpt)}.`,
      advice: "The site seems not to serve this to the tool; another source, or the user, may have it.",
    };
  },
};
