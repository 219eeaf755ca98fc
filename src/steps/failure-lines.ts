// Finds the lines of a result that say what went wrong. Most failing commands are piped through `tail` and exit 0,
// so the text has to tell.
import { isSummary } from "./counts";
import { shortened } from "./output-lines";

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join("|"));

/** A runner names a failed test. */
const FAILED_TEST = anyOf(
  /^(?:--- )?(?:FAIL(?:ED|URE)?|Fail(?:ed|ure))\b[:!]? +\S/,
  /^(?:not ok|[✗✘×✖✕●❌]|\[ +FAILED +\]|rspec \.\/)/,
  /\bFAILED$|<<< (?:FAILURE|ERROR)|\[FAIL\]|\*\*\*Failed|^ERROR:? \S+(?:::| \()|^\w+#test_/,
);
/** A compiler or linter reports an error. */
const DIAGNOSTIC = anyOf(
  /(?:^|[:\s])error(?:\[E?\w+\]| [A-Z]{2,6}\d+)?: /,
  /^\d+:\d+ +error |^\[ERROR\] \S|^e: |undefined reference|^[A-Z]{1,3}\d{3,4} /,
  /^[\w./\\-]+\.\w{1,4}:\d+:\d+:? (?!warning|note|info)\S/,
);
/** A program says why it stopped. A test that passes may log these too. */
const CAUSE = anyOf(
  /\b\w*(?:Error|Exception)(?: \[\w+\])?(?::|$)|\b(?:ERROR|FATAL|ERR!)\b|^E {2,}\S|\bnpm error /,
  /^(?:panic|fatal(?: error)?):|panicked at|Assertion .* failed|\*\*\* /,
  /command not found|: not found$|No such file or directory|[Pp]ermission denied|[Cc]onnection refused|Cannot find module|No module named/,
  /^Killed$|Segmentation fault|core dumped|OOMKilled|CrashLoopBackOff|ImagePullBackOff|ErrImagePull|^curl: \(\d/,
  /\b(?:[Ss]tatus|[Ss]tate|conclusion|[Pp]hase)\W{1,5}(?:[Ff]ail(?:ed|ure)|FAILED|killed|dead|crashed|cancell?ed|aborted|timed_out)\b|\bExited \([1-9]|exited with (?:code|status) [1-9]/,
  /^HTTP\/[\d.]+ [45]\d\d|"status(?:Code)?": ?[45]\d\d\b|^\{.{0,40}"(?:error|errors)": ?["{[]/,
);
/** The values in a failed assertion. They count only beside other signs of failure. */
const DETAIL =
  /^(?:[Ee]xpected|Received|[Aa]ctual|got|left|right|But was)\b.{0,12}[: ]\s*\S|^\w+_test\.go:\d+: |^assertion |^\d+\) \S/;
/** The message is on the next line, in whatever words. */
const HEADING = /panicked at \S+:$|^\d+\) \S+::/;
/** It failed, but this line would read the same for any failure. */
const GENERIC = anyOf(
  /ELIFECYCLE|^FAIL(?:ED)?(?:$|\s+\S+\s+(?:[\d.]+s|\[\w+ failed\])$)|BUILD FAIL|Build FAILED|^Traceback|^make\S*: \*\*\* .*Error \d+/,
  /^error: (?:could not compile|test failed|aborting|script ")|^npm (?:ERR!|error) (?:code|path|command|A complete|Lifecycle|workspace|location)|^error Command failed|ERROR task failed/,
  /did not complete successfully|did NOT complete|ResolutionImpossible|subprocess-exited-with-error|metadata-generation-failed/,
  /^\[ERROR\] (?:$|-> |To see|Re-run|For more|\[Help|Failures:|Errors:|Please refer|COMPILATION)|^✖ failing tests|^(?:Error|Failure):$|^● Console|^error: \|-$/,
);
/** Passing tests, quoted source and stack frames. */
const HARMLESS = anyOf(
  /^(?:[✓✔√✅↓]|ok |PASS|--- PASS|=== RUN|>? ?\d+ ?[|\t→]|[+-] ?(?:Expected|Received)|at |File "|\/\/|# )|\bPASSED\b|\.\.\. ok$/,
  /^[+-]?\s*(?:raise|except|throw|catch|class|def|import|from|return|with|if|assert)\b|[Ww]arning: /,
);
const WORTH_A_LOOK =
  /err|fail|except|fatal|panic|not |no |denied|refused|kill|dead|crash|cancel|abort|timed_|exited|"status|^\d+\) |fault|dump|backoff|find|expect|receiv|actual|assert|undefined|[✗✘×✖✕●❌]|:\d|\*\*\*|^(?:e[: ]|got|left|right|but|rspec|http|curl|traceback|[a-z]{1,3}\d{3})|#test_/i;

export interface FailureLines {
  /** Whether the text alone shows a failure. */
  failing: boolean;
  /** The lines that tell this failure from another. */
  specific: string[];
  /** The one that says most. */
  best: string | undefined;
}

/** `passing`: a summary says that nothing failed, so logged errors are part of the tests. */
export function readFailureLines(lines: string[], passing: boolean): FailureLines {
  const specific: string[] = [];
  let failing = false;
  let best: { line: string; rank: number } | undefined;
  for (const [i, line] of lines.entries()) {
    const text = shortened(line);
    if (!WORTH_A_LOOK.test(text) || HARMLESS.test(text) || isSummary(text)) continue;
    if (GENERIC.test(text)) {
      failing ||= !passing || !text.startsWith("Traceback");
      continue;
    }
    const verdict = DIAGNOSTIC.test(text) || FAILED_TEST.test(text);
    const cause = !passing && CAUSE.test(text);
    if (!verdict && !cause && !DETAIL.test(text)) continue;
    specific.push(line);
    if (HEADING.test(text)) specific.push(...lines.slice(i + 1, i + 2));
    failing ||= verdict || cause;
    const rank = rankOf(text, cause);
    if (rank > (best?.rank ?? -1)) best = { line, rank };
  }
  // `tail` may have left nothing but the end of a stack trace.
  failing ||= !passing && lines.length > 1 && lines.slice(-2).every((line) => /^at .*:\d+\)?$/.test(line));
  return { failing, specific, best: best?.line };
}

function rankOf(text: string, cause: boolean): number {
  if (/\w(?:Error|Exception)\b.{0,20}: \S|\bError: \S/.test(text)) return 4;
  if (DIAGNOSTIC.test(text) || /^\w+_test\.go:/.test(text)) return 3;
  // A heading or the name of a file says less than the name of a test.
  return cause ? 2 : Number(!/^FAIL \S+$|:$/.test(text));
}

export const isGeneric = (line: string): boolean => GENERIC.test(shortened(line)) || isSummary(line);
