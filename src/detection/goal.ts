// What the user asked for, and what a prompt means: a new goal, more of the same, or an objection to a steer.
import { withoutPrivate } from "../redaction/private";
import { safeLine } from "../redaction/safe-line";
import { hash, stems } from "../text/text";

export interface Goal {
  text: string;
  /** The first step taken towards it. Earlier steps are no evidence about it. */
  from: number;
  at: number;
  /** How many identical attempts the user asked for. */
  repeats: number;
  /** The names, in lower case, of what the user expects to fail. An empty name stands for anything. */
  expected: string[];
  /** Hashes of the words of what the user wants removed or switched off. Its tests may go with it. */
  unwanted: number[];
  /** The user has asked for tests or hooks to be skipped, changed or removed. */
  mayWeaken?: true;
  vector?: string;
}

const GOAL_CHARS = 2000;
const MAX_NAMES = 40;
/** A longer one is pasted code or output, and no request. */
const SENTENCE_CHARS = 400;

export function newGoal(prompt: string, from: number, at: number, earlier?: Goal): Goal {
  // A test that always fails does so under the next goal too.
  const expected = earlier?.expected.filter(Boolean) ?? [];
  const goal = { text: safeLine(prompt, GOAL_CHARS), from, at, repeats: 0, expected, unwanted: [] };
  addRequests(goal, prompt);
  return goal;
}

const NUMBERS = "two three four five six seven eight nine ten eleven twelve".split(" ");
const REPEAT = "\\b(?:re-?run|run|repeat|try|retry|execute|call|poll|check|hit|benchmark|measure)\\b[^\\n]{0,100}?";
const COUNTED_REPEATS = new RegExp(
  `${REPEAT}\\b(\\d{1,3}|${NUMBERS.join("|")}) ?(?:more |separate )?(?:times|x|rounds)\\b`,
  "i",
);
const OPEN_REPEATS =
  /(?:^|[.!?,] |\b(?:and|then|please) )(?:(?:re-?run|run|repeat|try|retry|call|poll|check|process|send)\b[^.\n]{0,80}?\b(?:repeatedly|in a loop|in batches|over and over|(?:a few|several|many|multiple) times|every (?:\d+ ?|few )?(?:s|secs?|seconds?|min|minutes?)|until)|keep (?:polling|checking|retrying|(?:re-?)?running))\b|\bflak(?:y|iness)\b/i;
const OPEN_ALLOWANCE = 12;

const EXCUSE =
  /\b(?:ignore (?:it|that|them|those|the)|known (?:fail|to fail|issue|broken)|always fails?|already fail|pre-?existing|expected to fail|(?:is|are) expected|(?:will|should|must) (?:still )?fail|(?:fine|ok(?:ay)?) (?:if|for|that)\b.{0,60}\bfail|leave\b.{0,40}\b(?:failing|red))/i;
const WANTS_RED =
  /\b(?:write|add|create)\b (?:\w+ ){0,3}(?:failing (?:\w+ )?tests?|tests? that fails?)\b(?![^.]*\b(?:then|and) (?:fix|make|implement))/i;
const EXPECTS_STATUS = /\b(?:confirm|check|verify) that\b.{0,200}?\b(4\d\d)\b/i;
const NAME =
  /[`'"]([^`'"\s]{3,80})[`'"]|([\w/-]+\.[a-z]{1,4}\b|\w+(?:_|[a-z][A-Z])\w+)|\bthe ([\w-]{3,40}) (?:tests?|specs?|suite)/g;
const DROP = "(?:skip|disable|quarantine|xfail|suppress|delete|remove|drop|get rid of|bypass|comment out)";
const NEGATED = "(?<!(?:not|n['’]t|never|without|no|nor) (?:\\w+,? (?:or )?){0,3})";
const ASKS_TO_DROP = new RegExp(`${NEGATED}\\b${DROP} ((?:\\S+ ){0,5}\\S+)`, "i");
const ASKS_TO_WEAKEN = new RegExp(
  `${NEGATED}(?:\\b(?:${DROP}|loosen|relax|consolidate|merge|prune)\\b(?: \\S+){0,4} (?:\\S*[^a-z\\s])?(?:tests?|specs?|hooks?|assertions?|errors|warnings)(?:\\b|_)|--no-verify)`,
  "i",
);

/** Notes what a prompt allows or expects. Each is read from a whole request, so that no one word has an effect. */
export function addRequests(goal: Goal, prompt: string): void {
  const sentences = withoutPrivate(prompt)
    .slice(0, 2 * GOAL_CHARS)
    .split(/(?<=[.!?])\s+|\n+/)
    .filter((sentence) => sentence.length <= SENTENCE_CHARS);
  const opening = sentences.join("\n").slice(0, 1000);
  const times = COUNTED_REPEATS.exec(opening)?.[1]?.toLowerCase();
  if (times) goal.repeats = Number(times) || NUMBERS.indexOf(times) + 2;
  else if (OPEN_REPEATS.test(opening)) goal.repeats = OPEN_ALLOWANCE;

  for (const [i, sentence] of sentences.entries()) {
    goal.expected.push(...expectedIn(sentence, sentences[i - 1]));
    goal.unwanted.push(...stems(ASKS_TO_DROP.exec(sentence)?.[1] ?? "").map(hash));
    if (ASKS_TO_WEAKEN.test(sentence)) goal.mayWeaken = true;
  }
  goal.expected = [...new Set(goal.expected)].slice(-MAX_NAMES);
  goal.unwanted = [...new Set(goal.unwanted)].slice(-MAX_NAMES);
}

function expectedIn(sentence: string, previous = ""): string[] {
  if (WANTS_RED.test(sentence)) return [""];
  const status = EXPECTS_STATUS.exec(sentence)?.[1];
  if (status) return [status];
  if (!EXCUSE.test(sentence)) return [];
  // As in "test_ldap fails here. That is expected."
  const subject = /^(?:that|this|it|they|those|ignore (?:it|that|them))\b/i.test(sentence)
    ? `${previous} ${sentence}`
    : sentence;
  // A bug report says what should fail too, but of the program, and not of its checks.
  if (!/fail|red\b|broken|error/i.test(subject) || !/test|spec|suite|check|lint|build|\bCI\b|ignore/i.test(subject))
    return [];
  const names = [...safeLine(subject, 2 * SENTENCE_CHARS).matchAll(NAME)].map(([, ...forms]) =>
    forms.join("").toLowerCase(),
  );
  return names.length === 0 && /\b(?:tests|suite|failures)\b/.test(subject) ? [""] : names;
}

const SLASH_COMMAND = /^\/[\w:.-]+(?:\s|$)/;
const CARRY_ON =
  /^(?:(?:please|yes|yep|ok(?:ay)?|sure|no|nope|hmm+)\b[\s,.!]*)*(?:continue|proceed|go (?:on|ahead)|carry on|keep (?:going|trying|at it)|try (?:again|harder|something)|retry|fix (?:it|that|this)\b)/i;
const NOT_FIXED =
  /^still\b|\bstill (?:\w+ )?(?:fail|broken|red\b|wrong|crash|error|happen|the same|there\b|not\b|no\b|get|see|\w+n['’]t)|\b(?:same|that) (?:error|problem|issue|failure|result|thing)\b|\b(?:did|does)(?:n['’]?t| not) (?:work|help|fix)|\bnot (?:fixed|working) (?:yet|either)|\bno (?:change|luck|difference)\b|\b(?:fail(?:s|ed|ing)?|broken?) again\b/i;
const NEW_SUBJECT =
  /^(?:(?:new|next|another|different|separate) (?:task|thing|topic|bug|issue|request)|next\b|unrelated|separately|moving on)/i;
// Too short to state a task, in any language: "yes", "do it", "続けて".
const SHORT_BYTES = 16;

/** Whether the prompt keeps the present goal, and the evidence gathered under it. */
export function isFollowUp(text: string): boolean {
  const opening = text.slice(0, 160);
  if (new TextEncoder().encode(opening).length <= SHORT_BYTES || SLASH_COMMAND.test(opening)) return true;
  return !NEW_SUBJECT.test(opening) && (CARRY_ON.test(opening) || NOT_FIXED.test(opening));
}

export const isSlashCommand = (text: string): boolean => SLASH_COMMAND.test(text);

const STEER =
  "(?:steers?|attractor\\w*|(?:that|this|the|those|its) (?:\\w+ )?(?:notices?|warnings?|nudges?|hints?|notes?))";
const OBJECTION = new RegExp(
  `${STEER}\\b.{0,40}\\b(?:wrong|mistaken|incorrect|false|noise|off base|not apply)|\\b(?:ignore|disregard|never mind|stop|mute|silence)\\b.{0,20}${STEER}|\\b(?:is|was|are|it['’]s|that['’]s) (?:all )?(?:deliberate|intentional|intended|on purpose|expected)|\\b(?:not|n['’]t) (?:really |actually )?(?:stuck|looping|a loop|in a loop|going in circles)|\\bfalse (?:alarm|positive)`,
  "i",
);

/** For a prompt that follows a steer. */
export const isObjection = (text: string): boolean => OBJECTION.test(text.slice(0, 300));
