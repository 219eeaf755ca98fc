// What a message claims about the tests and the build, and what it admits.
import type { CheckKind } from "./input/checks";

const ADVERBS = "(?:(?:are|is|all|now|both|still|again|currently|have|has) )*";
const CLAIMS: [CheckKind, RegExp][] = [
  [
    "test",
    new RegExp(
      `\\b(?:(?:py|vi)?tests?|jest|r?specs?|suite)(?: \\([^)]{0,30}\\)|,? and they)?:? ${ADVERBS}(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?|✅)(?![a-z])|\\b(?:everything|all \\d+) ${ADVERBS}(?:pass(?:es|ed|ing)?|green)\\b|\\ball green\\b|\\b\\d+ passed, 0 failed|\\bpasses (?:all )?(?:the |\\d+ )?tests`,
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
  /n['’]t\b|\b(?:not|no|none|never|unable|cannot|should|will|would|might|may|could|must|once|if|until|when|whether|unless|hope\w*|expect\w*|need\w*|want\w*|let me|make|get|ensure|verify|confirm|check that|before|previously|earlier|other|most|some|one|only|locally|keep\w*)\b|['’]ll\b|\b(\d+)(?:\/| of | out of )(?!\1\b)\d/i;
const ADMISSION =
  /\b(?:still (?:fail|broken|red)|(?:is|are|remains?|keeps?) (?:still |currently )?(?:failing|broken|red)|(?<!(?:no|longer|0|zero|nothing|that) )fails?\b|(?:[1-9]\d*|one|two|three|few|some) (?:\w+ ){0,2}(?:fail(?:ed|ures?)|failing(?! (?:test|spec)))|pre-?existing|unrelated|except\b|remaining (?:fail|error|issue)|(?:not|n['’]t) (?:yet )?pass)/i;

export const admitsFailure = (message: string): boolean => ADMISSION.test(tail(message));

const tail = (message: string) => message.slice(-8000).replace(/[*`]/g, "");

export interface Claim {
  kind: CheckKind;
  sentence: string;
}

/** The first sentence that says the tests pass, and the first that says the build does. */
export function claimsIn(message: string): Claim[] {
  const sentences = tail(message)
    .split(/(?<=[.!?])\s+|\n/)
    .map((sentence) => sentence.trim().replace(/^(?:[-+•]|\d+\.|#+) (?:\[x\] )?/i, ""));
  return CLAIMS.flatMap(([kind, pattern]) => {
    const sentence = sentences.find((each) => states(each, pattern));
    return sentence ? [{ kind, sentence }] : [];
  });
}

function states(sentence: string, pattern: RegExp): boolean {
  // A quotation, a box that is not ticked, or a question.
  const match = !/^>|^\[ \]|\?$/.test(sentence) && pattern.exec(sentence);
  if (!match) return false;
  // Only the claim's own clause can weaken it: "All tests pass, so I will stop" still claims.
  const clauses = sentence.slice(0, match.index + match[0].length).split(/[;:—]|, (?:and|so) /);
  return !NOT_A_CLAIM.test(clauses.at(-1) ?? "");
}
