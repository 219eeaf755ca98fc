// Finds the lines of a result that say what went wrong. Most failing commands are piped through `tail` and exit 0,
// so the text has to tell.
import { isSummary } from "./counts";
import { shortened } from "./lines";

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join("|"));

/** A runner names a failed test. */
const FAILED_TEST = anyOf(
  /^(?:--- )?(?:FAIL(?:ED|URE)?|Fail(?:ed|ure))\b[:!]? +(?!to )\S/,
  /^(?:not ok|[✗✘×✖✕●❌]|\[ +FAILED +\]|rspec \.\/)/,
  /\bFAILED$|<<< (?:FAILURE|ERROR)|\[FAIL\]|\*\*\*Failed|^ERROR:? \S+(?:::| \()|^\w+#test_/,
);
/** A compiler or linter reports an error. */
const DIAGNOSTIC = anyOf(
  /(?:^|[:\s])error(?:\[E?\w+\]| [A-Z]{2,6}\d+)?: /,
  /^\d+:\d+ +error |^\[ERROR\] \S|^e: |undefined reference|^[A-Z]{1,3}\d{3,4} /,
  /^[\w./\\-]+\.\w{1,4}:\d+:\d+(?::? |:(?=[a-z_]+$))(?!warning|note|info)\S/,
);
/** A program says why it stopped. A test that passes may log these too. */
const CAUSE = anyOf(
  /\b\w*(?:Error|Exception)(?: \[\w+\])?(?::|$)|\b(?:ERROR|FATAL|ERR!)\b|^\[?ERR_[A-Z_]{4,}|^E {2,}\S|\bnpm error /,
  /^(?:panic|fatal(?: error)?):|panicked at|Assertion .* failed|\*\*\* /,
  /command not found|: not found$|No such file or directory|[Pp]ermission denied|[Cc]onnection refused|Cannot find module|No module named/,
  /^(?:\(eval\)|zsh|(?:ba)?sh):(?:\d+:| line \d+:)? \S|: (?:illegal|invalid|unrecognized) option|is not recognized as (?:the name|an internal)/,
  /^(?:Error|Exception|Failed|Unexpected error) (?:with|in|on|during|while|when|occurred|raised|caught|to)\b.{0,60}: \S/,
  /^(?:Failed|FAILED) to \w|^Killed$|Segmentation fault|core dumped|OOMKilled|CrashLoopBackOff|ImagePullBackOff|ErrImagePull|^curl: \(\d/,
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
  /ERR_PNPM_RECURSIVE|Command failed with exit code|^(?:Error: )?(?:Command failed|Process completed)|^Exit status \d|^(?:Build|Compilation|Tests?) failed\b|^⎯/,
  /did not complete successfully|did NOT complete|ResolutionImpossible|subprocess-exited-with-error|metadata-generation-failed/,
  /^\[ERROR\] (?:$|-> |To see|Re-run|For more|\[Help|Failures:|Errors:|Please refer|COMPILATION)|^✖ failing tests|^(?:Error|Failure):$|^● Console|^error: \|-$/,
);
/** Passing tests, quoted source and stack frames. */
const HARMLESS = anyOf(
  /^(?:[✓✔√✅↓]|ok |PASS|--- PASS|=== RUN|>? ?\d+ ?[|\t→]|[+-] ?(?:Expected|Received)|at |File "|\/\/|# )|\bPASSED\b|\.\.\. ok$/,
  /^[+-]?\s*(?:raise|except|throw|catch|class|def|import|from|return|with|if|assert)\b|[Ww]arning: /,
);
const WORTH_A_LOOK =
  /err|fail|except|fatal|panic|not |no |denied|refused|option|^\(eval|^\w*sh:|kill|dead|crash|cancel|abort|timed_|exited|"status|^\d+\) |fault|dump|backoff|find|expect|receiv|actual|assert|undefined|[✗✘×✖✕●❌]|:\d|\*\*\*|^(?:e[: ]|got|left|right|but|rspec|http|curl|traceback|[a-z]{1,3}\d{3})|#test_/i;

export interface ErrorLines {
  /** Whether the text alone shows a failure. */
  failing: boolean;
  /** Whether a test runner, a compiler or a linter names a fault. */
  verdict: boolean;
  /** The lines that tell this failure from another. */
  specific: string[];
  /** The one that says most. */
  best: string | undefined;
  /** That one only names a test or a file. */
  isHeading: boolean;
  /** Those in which a test runner names a failed test. */
  tests: string[];
}

/** `passing`: a summary says that nothing failed, so logged errors are part of the tests. */
export function readErrorLines(lines: string[], passing = false): ErrorLines {
  const found: ErrorLines = {
    failing: false,
    verdict: false,
    specific: [],
    best: undefined,
    isHeading: false,
    tests: [],
  };
  let bestRank = -1;
  for (const [i, line] of lines.entries()) {
    const text = shortened(line);
    if (!WORTH_A_LOOK.test(text) || HARMLESS.test(text) || isSummary(text)) continue;
    if (GENERIC.test(text)) {
      found.failing ||= !passing || !text.startsWith("Traceback");
      continue;
    }
    const namesTest = FAILED_TEST.test(text);
    const verdict = namesTest || DIAGNOSTIC.test(text);
    const cause = !passing && CAUSE.test(text);
    if (!verdict && !cause && !DETAIL.test(text)) continue;
    const message = HEADING.test(text) ? lines[i + 1] : undefined;
    found.specific.push(line, ...(message ? [message] : []));
    found.failing ||= verdict || cause;
    found.verdict ||= verdict;
    if (namesTest) found.tests.push(text);
    const rank = rankOf(text, cause);
    if (rank > bestRank)
      [found.best, found.isHeading, bestRank] = [message ?? line, rank < (namesTest ? 2 : 1) && !message, rank];
  }
  // `tail` may have left nothing but the end of a stack trace.
  found.failing ||= !passing && lines.length > 1 && lines.slice(-2).every((line) => /^at .*:\d+\)?$/.test(line));
  return found;
}

function rankOf(text: string, cause: boolean): number {
  if (/\w(?:Error|Exception)\b.{0,20}: \S|\bError: \S/.test(text)) return 4;
  if (DIAGNOSTIC.test(text) || /^\w+_test\.go:|^E {2,}\S|^\[?ERR_[A-Z_]{4,}\]? /.test(text)) return 3;
  // A heading, one word or the name of a file says less than the name of a test.
  if (/^FAIL \S+$|:$|^\w+$|^\S+:\d+: \w+$/.test(text)) return 0;
  return cause ? 2 : 1;
}

const COMPLAINS =
  /err|fail|can['’]?t|cannot|\bn[o']t?\b|unable|invalid|unknown|missing|denied|refus|reject|never|timed out|must|require|exceed|limit|^[\w.]+(?:Warning|Exit|Interrupt|Exist): /i;
const WRAPPER = /^(?:finished|done|completed|duration|time|took|elapsed|start at)\b|^[>$] |^at |^\W*$/i;

/** For a failure with no line of a known form: its last lines, and the one among them that reads like a complaint. */
export function lastWords(lines: string[]): Pick<ErrorLines, "specific" | "best"> {
  const telling = lines
    .slice(-30)
    .filter((line) => !WRAPPER.test(line) && !GENERIC.test(shortened(line)) && !isSummary(line));
  const complaints = telling.filter(
    (line) => COMPLAINS.test(shortened(line)) && !line.endsWith(":") && (line === lines.at(-1) || !HARMLESS.test(line)),
  );
  // A traceback ends with its cause, where a program's own message comes before its advice.
  const isTraceback = lines.some((line) => line.startsWith("Traceback"));
  const best = (isTraceback ? complaints.at(-1) : complaints[0]) ?? (telling.length <= 2 ? telling.at(-1) : undefined);
  return { specific: (complaints.length > 0 ? complaints : telling).slice(-3), best };
}

export type ErrorKind =
  "missing-program" | "missing-file" | "not-found" | "stale-edit" | "syntax" | "diagnostic" | "timeout" | "transient";

const KINDS: [ErrorKind, RegExp][] = [
  [
    "missing-program",
    /command not found|: not found$|No module named|is not recognized as|Missing script|no test specified|No rule to make target|Cannot find (?:module|package) '[^./]/i,
  ],
  [
    "missing-file",
    /No such file|file or directory not found|(?:File|Path|Directory) does not exist|ENOENT|cannot find (?:the )?(?:path|file)/i,
  ],
  [
    "stale-edit",
    /to replace not found|did not appear verbatim|Failed to find (?:expected|context)|could not find the (?:string|exact)|modified since read|patch does not apply/i,
  ],
  ["not-found", /\b(?:HTTP|status|error|code)\b.{0,14}\b40[134]\b|\b404 Not Found|\bE404\b|NXDOMAIN|NotFound\)/i],
  ["syntax", /syntax ?error|IndentationError|TabError|Transform failed|\bParse ?error/i],
  [
    "diagnostic",
    /^(?:\[.*?\] )?[\w./\\@-]+\.\w{1,4}(?::\d+:\d+|\(\d+,\d+\))|\berror(?:\[E\d+\]| [A-Z]{2}\d+): |^\d+:\d+ +error /,
  ],
  ["timeout", /timed out (?:after|and|in)|\btime ?limit|deadline exceeded/i],
  [
    "transient",
    /rate.?limit|too many requests|\b(?:429|50[234])\b|retry|try again|temporar|not (?:ready|yet)|no response|timed? ?out|refused|connect|unavailable|starting|\block|busy/i,
  ],
];

export const kindOfError = (line: string): ErrorKind | undefined =>
  KINDS.find(([, pattern]) => pattern.test(line))?.[0];

const FRAME = /(?:^|[\s("'])((?:[A-Za-z]:)?[\w.@~/\\-]{1,200}\.[a-z]{1,4})(?:", line \d|:\d|\(\d|::| >)/;
const MAX_FILES = 8;

/** The files that a traceback, a warning or a failed test names. The last come first, as they are nearest the fault. */
export function filesNamed(lines: string[]): string[] {
  const files = new Set<string>();
  for (let i = lines.length - 1; i >= 0 && files.size < MAX_FILES; i--) {
    const file = FRAME.exec(shortened(lines[i] ?? ""))?.[1];
    if (file && !/node_modules\/(?:\.pnpm\/)?@?(?:jest|vitest|mocha)|\/(?:_pytest|unittest|importlib)\//.test(file))
      files.add(file);
  }
  return [...files];
}

const ALL_WELL =
  /\b(?:ok|pass\w*|succe\w+|done|complete\w*|clean|valid|healthy|up.to.date|no (?:issues|errors|problems|changes))\b|[✓✔✅]/i;

export function reassures(lines: string[]): boolean {
  const ending = lines.slice(-3).map(shortened).join(" ");
  return ALL_WELL.test(ending) && !/fail|warning|\bnot\b/i.test(ending);
}
