import * as z from "zod/mini";
import * as field from "../files/fields";
import { safeLine } from "../redaction/safe-line";
import { repeatsAsked } from "../steps/prompts";
import type { Step } from "../steps/step";

export const goalSchema = z.object({
  text: field.text,
  /** The first step taken towards it. Earlier steps are no evidence about it. */
  from: field.number,
  at: field.number,
  /** How many identical attempts the user asked for. */
  repeats: field.number,
  vector: field.optionalText,
});

export type Goal = z.infer<typeof goalSchema>;

const GOAL_CHARS = 2000;

export function newGoal(prompt: string, from: number, at: number): Goal {
  const text = safeLine(prompt, GOAL_CHARS);
  return { text, from, at, repeats: repeatsAsked(text) };
}

const EXPECTS_STATUS = /^(?:confirm|check|verify) that\b[^.\n]{0,200}?\b(4\d\d)\b/i;
const EXCUSES =
  /\b(?:ignore (?:it|that|them)|known (?:fail|to fail)|always fails?|already fail|pre-?existing|expected to fail)/i;

/** Whether the user expects this failure, and names it as its line does: "test_ldap always fails", "check that guests get 403". */
export function isExpected(failing: Pick<Step, "failure"> | undefined, goal: Goal | undefined): boolean {
  const line = failing?.failure?.size === 1 && failing.failure.line;
  if (!line || !goal) return false;
  const status = EXPECTS_STATUS.exec(goal.text)?.[1];
  if (status && line.includes(status)) return true;
  const excuses = goal.text.split(/[.!?]\s|\n/).filter((sentence) => EXCUSES.test(sentence));
  const names = excuses.join(" ").match(/\w+(?:_|[a-z][A-Z])\w+/g) ?? [];
  return names.some((name) => line.includes(name));
}
