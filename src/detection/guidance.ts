// What we say: to the agent, facts and one way out; to the user, one line.
import type { Step } from "../steps/step";
import { clip, code, count } from "../text/text";
import type { Assessment } from "./assess";
import type { FalseClaim } from "./claims";
import { type Episode, MAX_STEERS, type Steer } from "./episodes";
import { shortPath } from "./evidence/rule";

const MAX_STEER_CHARS = 600;

/** A saved state of the work tree, and the steps taken since. */
export interface Fallback {
  id: string;
  step: number;
  since: Step[];
}

type Trouble = NonNullable<Assessment["trouble"]>;

export function steerText(trouble: Trouble, level: number, fallback: Fallback | undefined): string {
  const { regime, finding } = trouble;
  const opening = `AttractorFlow: ${regime}${level > 1 ? `, ${level === 2 ? "second" : "third and last"} notice` : ""}.`;
  const closing = level === 1 && regime !== "DIVERGING" ? "If the repetition is deliberate, carry on." : "";
  const rest = [`(${stepList(trouble.steps.map(({ n }) => n))})`, clip(wayOut(trouble, level, fallback), 280), closing]
    .filter(Boolean)
    .join(" ");
  return `${opening} ${clip(finding, MAX_STEER_CHARS - opening.length - rest.length - 2)} ${rest}`;
}

function wayOut({ regime, advice, history }: Trouble, level: number, fallback: Fallback | undefined): string {
  if (level === MAX_STEERS) {
    return "Two notices have not changed this, and the user has been told. Stopping to report what was tried and what is unknown is likely to help more than another attempt.";
  }
  if (regime === "DIVERGING" && fallback) return describeFallback(fallback);
  if (level === 1) return history ?? advice;
  if (regime === "DIVERGING") return `This has gone on since the first notice. ${advice}`;
  return `This has gone on since the first notice. ${advice} The attractorflow:explorer-agent subagent can try other approaches afresh.`;
}

function describeFallback({ id, step, since }: Fallback): string {
  const files = [
    ...new Set(since.flatMap(({ changes, file }) => (changes && file ? [code(shortPath(file), 40)] : []))),
  ];
  const listed =
    files.slice(0, 2).join(", ") + (files.length > 2 ? ` and ${count(files.length - 2, "other file")}` : "");
  const changed = files.length > 0 ? `; edited since: ${listed}` : "";
  return `Checkpoint ${id} holds the files as they were at step ${step}${changed}. \`attractor restore ${id}\` shows what going back would change.`;
}

/** "steps 4, 6, 8", or "9 steps from 4 to 20" when a list would be long. */
export function stepList(steps: number[]): string {
  if (steps.length <= 5) return `${steps.length === 1 ? "step" : "steps"} ${steps.join(", ")}`;
  return `${steps.length} steps from ${steps[0]} to ${steps.at(-1)}`;
}

export function userNotice({ regime, level }: Steer, { finding }: Episode, isSubagent: boolean): string {
  const who = isSubagent ? "A subagent" : "The agent";
  const told =
    level < MAX_STEERS
      ? `${who} has been told.`
      : `${who} has been told three times and may need you; no more notices on this.`;
  return `AttractorFlow: ${regime}. ${clip(finding, 200)} ${told}`;
}

export const haltReason = ({ regime, finding }: Episode): string =>
  `AttractorFlow halted the agent: still ${regime} after ${MAX_STEERS} notices. ${finding}`;

/** For the parent, whose only other account is the subagent's own. */
export function subagentReport(
  name: string,
  open: Episode | undefined,
  claim: FalseClaim | undefined,
): string | undefined {
  const state = open ? `ended ${open.regime}` : "ended with a doubtful claim";
  const finding = open ? `${open.finding} (its ${stepList(open.steps)})` : claim?.finding;
  return (
    finding &&
    clip(
      `AttractorFlow: subagent ${code(name, 60)} ${state}, so its report may need checking. ${finding}`,
      MAX_STEER_CHARS,
    )
  );
}
