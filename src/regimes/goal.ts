import * as z from "zod/mini";
import * as field from "../steps/fields";
import { repeatsAsked } from "../steps/prompts";
import { safeLine } from "../steps/safe-line";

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
