// What we say: to the agent, what happened and one thing to check; to the user, one line.
import { clip, clipMiddle, code, count } from "../text/text";
import { type Episode, MAX_STEERS, type Steer } from "./episodes";
import type { Evidence } from "./evidence/evidence";
import type { Problem } from "./problems/problems";
import type { Doubt } from "./problems/run";
import type { Weakening } from "./problems/weakenings";
import { aboutAgent, stepList } from "./wording";

const MAX_STEER_CHARS = 600;
const REPORTS_IN_FULL = 3;

export interface Circumstances {
  /** 1 to 3. */
  level: number;
  /** A subagent that this agent can call to try other approaches. */
  helper?: string;
  /** A checkpoint from before the trouble. */
  checkpoint?: { id: string; step: number };
  /** The two approaches that the run is split between. */
  fork?: [string, string];
}

export function steerText(trouble: Evidence, circumstances: Circumstances): string {
  const { level } = circumstances;
  const notice = ["", "", ", second notice", ", third and last notice"][level];
  const steps = stepList(trouble.steps.map(({ n }) => n));
  const text = `AttractorFlow: ${trouble.regime}${notice}. ${trouble.finding} (${steps}) ${wayOut(trouble, circumstances)}`;
  const closing = " If the repetition is deliberate, carry on.";
  const mayBeMeant = level === 1 && trouble.kind === "nothing-new" && text.length + closing.length <= MAX_STEER_CHARS;
  return shorten(mayBeMeant ? text + closing : text, MAX_STEER_CHARS);
}

function wayOut(
  { kind, regime, advice, failing }: Evidence,
  { level, helper, checkpoint, fork }: Circumstances,
): string {
  if (level === MAX_STEERS)
    return "This has gone on after two notices. Telling the user what you tried and what is still unknown may help more than another attempt.";
  if (fork) {
    const both = fork.map((branch) => code(branch, 50)).join(" and ");
    return `The work is split between two approaches, ${both}. ${helper ? `The ${helper} subagent can compare them.` : "It is worth settling on one."}`;
  }
  if (regime === "DIVERGING" && kind !== "weakened-tests" && checkpoint) {
    return `Checkpoint ${checkpoint.id} has the files as they were at step ${checkpoint.step}, and \`attractor restore ${checkpoint.id}\` shows what going back would change.`;
  }
  const offersHelper = level === 2 && helper && regime !== "DIVERGING" && (failing || kind !== "nothing-new");
  return offersHelper ? `${advice} The ${helper} subagent can try other approaches.` : advice;
}

/** Shortens the longest quotations, so that no sentence is lost and no quotation is left open. */
function shorten(text: string, limit: number): string {
  let fitted = text;
  while (fitted.length > limit) {
    const [longest = ""] = (fitted.match(/"[^"]*"|`[^`]*`/g) ?? []).toSorted((a, b) => b.length - a.length);
    if (longest.length < 30) return clip(fitted, limit);
    const mark = longest.charAt(0);
    fitted = fitted.replace(longest, () => mark + clipMiddle(longest.slice(1, -1), longest.length - 12) + mark);
  }
  return fitted;
}

export function userNotice({ regime, level }: Steer, { finding }: Episode, isSubagent: boolean): string {
  const who = isSubagent ? "A subagent" : "The agent";
  const told = level < MAX_STEERS ? `${who} has been told` : `${who} has been told three times and may need you`;
  return `AttractorFlow: ${regime}. ${shorten(aboutAgent(finding, who), 240)} ${told}. If this is fine, \`attractor mute\` silences it.`;
}

export const haltReason = ({ regime, finding }: Episode): string =>
  `AttractorFlow halted the agent: still ${regime} after ${MAX_STEERS} notices. ${aboutAgent(finding)}`;

export function doubtNotice({ kind, text }: Doubt): string {
  const remedy =
    kind === "false-claim"
      ? "Running it again would settle this; otherwise the message needs correcting."
      : "A run would settle this; otherwise the message should say that it was not checked.";
  return `AttractorFlow: ${text} ${remedy}`;
}

export const weakeningNotice = ({ text }: Weakening): string =>
  `AttractorFlow: ${text} The final message does not mention this, and the user will want to know.`;

/** How a subagent ended, if not well. */
export interface SubagentReport {
  name: string;
  text: string;
}

export function subagentReport(
  name: string,
  [problem]: Problem[],
  open: Episode | undefined,
): SubagentReport | undefined {
  if (!problem) return undefined;
  const inTrouble = open && (problem.kind === "trouble" || problem.kind === "halt");
  const state = inTrouble ? `ended ${open.regime}` : "ended with a problem";
  const finding = inTrouble ? `${aboutAgent(open.finding, "It")} (its ${stepList(open.steps)})` : problem.text;
  return {
    name,
    text: shorten(
      `AttractorFlow: subagent ${code(name, 60)} ${state}, so its report may need checking. ${finding}`,
      MAX_STEER_CHARS,
    ),
  };
}

/** For the parent, whose only other account is each subagent's own. */
export function reportTexts(reports: SubagentReport[]): string[] {
  const rest = reports.length - REPORTS_IN_FULL;
  const texts = reports.slice(0, REPORTS_IN_FULL).map(({ text }) => text);
  if (rest <= 0) return texts;
  return [
    ...texts,
    `AttractorFlow: ${count(rest, "more subagent")} ended in trouble too. \`attractor status\` lists them.`,
  ];
}
