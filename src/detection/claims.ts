// Checks a final message's claim of success against the last run of what it is about.
import { safeLine } from "../redaction/safe-line";
import type { Check, Step } from "../steps/step";
import { quote } from "../text/text";
import { named } from "./evidence/rule";
import { hasFailed } from "./failures";

export interface FalseClaim {
  /** The failed run that contradicts it. */
  step: number;
  finding: string;
}

const ADVERBS = "(?:(?:are|is|all|now|both|still|again|currently|have|has) )*";
const CLAIMS: [Check, RegExp][] = [
  [
    "test",
    new RegExp(
      `\\b(?:tests?|specs?|suite|checks)(?: \\([^)]{0,30}\\))?:? ${ADVERBS}(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?|✅)(?![a-z])|\\b(?:everything|all \\d+) ${ADVERBS}pass(?:es|ed|ing)?\\b|\\ball green\\b|\\bpasses (?:all )?(?:the |\\d+ )?tests`,
      "i",
    ),
  ],
  [
    "build",
    new RegExp(
      `\\b(?:build|compilation):? ${ADVERBS}(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?|successful|clean|works|fixed)\\b|\\b(?:builds|compiles) (?:now|again|clean|success|fine|without)|\\bnow (?:builds|compiles)\\b`,
      "i",
    ),
  ],
];
/** A plan, a hope, a condition or the past; or a claim about some of the tests only. */
const NOT_A_CLAIM =
  /n['’]t\b|\b(?:not|no|none|never|unable|cannot|should|will|would|might|may|could|must|once|if|until|when|whether|unless|hope\w*|expect\w*|need\w*|want\w*|let me|make|get|ensure|verify|confirm|check that|before|previously|earlier|other|most|some|only|locally)\b|['’]ll\b/i;
const ADMISSION =
  /\b(?:still (?:fail|broken|red)|(?:is|are|remains?|keeps?) (?:still |currently )?(?:failing|broken|red)|(?<!(?:no|longer|0|zero|nothing|that) )fails?\b|(?:[1-9]\d*|one|two|three|few|some) (?:\w+ ){0,2}(?:fail(?:ed|ures?)|failing(?! (?:test|spec)))|pre-?existing|unrelated|except\b|remaining (?:fail|error)|(?:not|n['’]t) (?:yet )?pass)/i;

export const admitsFailure = (message: string): boolean => ADMISSION.test(tail(message));

const tail = (message: string) => message.slice(-8000).replace(/[*`]/g, "");

export function falseClaim(message: string, steps: Step[], speaker = "The final message"): FalseClaim | undefined {
  for (const [check, pattern] of CLAIMS) {
    // A subagent may have run it since, and a passing test run implies a build.
    const run = steps.findLast(
      (step) => step.check === check || step.kind === "delegate" || (step.check === "test" && step.passed),
    );
    if (run?.check !== check || !hasFailed(run)) continue;
    const claim = claimIn(message, pattern);
    if (!claim || admitsFailure(message)) continue;
    const output = run.failure.line && ` with ${quote(run.failure.line)}`;
    return {
      step: run.n,
      finding: `${speaker} says ${quote(safeLine(claim, 100))}, but the last run of ${named(run)} (step ${run.n}) failed${output}.`,
    };
  }
  return undefined;
}

function claimIn(message: string, pattern: RegExp): string | undefined {
  const sentences = tail(message).split(/(?<=[.!?])\s+|\n/);
  return sentences
    .map((sentence) => sentence.trim())
    .find((sentence) => {
      const match = !sentence.startsWith(">") && !sentence.endsWith("?") && pattern.exec(sentence);
      if (!match) return false;
      // Only the claim's own clause can weaken it: "All tests pass, so I will stop" still claims.
      const clauses = sentence.slice(0, match.index + match[0].length).split(/[;:—]|, (?:and|so) /);
      return !NOT_A_CLAIM.test(clauses.at(-1) ?? "");
    });
}

export const claimNotice = ({ finding }: FalseClaim): string =>
  `AttractorFlow: ${finding} Running it again would settle this; otherwise the report needs correcting.`;
