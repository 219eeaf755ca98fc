// A trap is a failure that once held the agent in a loop, with the steps that came just before it went away.
import * as z from "zod/mini";
import { dot } from "../embedding/vector";
import * as field from "../files/fields";
import { embeddedText, type Failure, isFailure, type Step } from "../steps/step";
import { quote } from "../text/text";
import { named, type Scene } from "./evidence/rule";
import { type FailedStep, overlap } from "./failures";

export const trapSchema = z.object({
  sessionId: field.text,
  at: field.number,
  /** The call that failed, and the text that its vector is made from. */
  label: field.text,
  text: field.text,
  failure: z.custom<Failure>(isFailure),
  /** The steps between the last failure and the pass, in words that are safe to quote. */
  escape: field.texts,
});

export type Trap = z.infer<typeof trapSchema>;

/** With more steps than this between the failure and the pass, nobody can say which of them mattered. */
const MAX_ESCAPE_STEPS = 5;
const MAX_TOLD = 3;
const SAME_LINES = 0.8;
const SOME_LINES = 0.3;
const ALIKE = 0.9;

/** `steps` end with the one that cleared the failure. */
export function trapFrom(steps: Step[], failed: FailedStep, sessionId: string): Trap | undefined {
  const pass = steps.at(-1);
  const between = steps.filter((step) => step.n > failed.n && step !== pass && step.kind !== "note");
  // A pass by another call, such as the same command with a flag, is itself the way out.
  const acts = [...between, ...(pass && pass.call !== failed.call ? [pass] : [])].filter(
    (step) => (step.changes || step.kind === "run" || step.kind === "tool") && !step.failure,
  );
  const cheated = acts.some((step) => (step.edit?.skips ?? 0) > 0);
  if (!pass || failed.kind === "edit" || between.length > MAX_ESCAPE_STEPS || acts.length === 0 || cheated)
    return undefined;
  const told = acts
    .slice(-MAX_TOLD)
    .map((step) =>
      step.edit && !/^bash$/i.test(step.tool) ? `${named(step)} (${quote(step.excerpt, 50)})` : named(step),
    );
  return {
    sessionId,
    at: pass.at,
    label: failed.label,
    text: embeddedText(failed),
    failure: failed.failure,
    escape: told,
  };
}

/** The lines decide when they agree. When only some do, the vectors have to confirm. */
export function findTrap(step: FailedStep, { traps, vectors }: Pick<Scene, "traps" | "vectors">): Trap | undefined {
  return traps().findLast((trap) => {
    const share = overlap(trap.failure, step.failure);
    if (share >= SAME_LINES) return true;
    if (share < SOME_LINES || trap.failure.line !== step.failure.line) return false;
    const [then, now] = vectors([trap.text, embeddedText(step)]) ?? [];
    return then && now && dot(then, now) >= ALIKE;
  });
}

export const describeTrap = (trap: Trap): string =>
  `In an earlier session this failure went away after ${trap.escape.join(", then ")}. That is history, not a known cure.`;
