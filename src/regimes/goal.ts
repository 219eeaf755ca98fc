import * as z from "zod/mini";
import { repeatsAsked } from "../steps/prompts";
import { safeLine } from "../steps/safe-line";

export const goalSchema = z.object({
  text: z.string(),
  /** The first step taken towards it. Earlier steps are no evidence about it. */
  from: z.number(),
  at: z.number(),
  /** How many identical attempts the user asked for. */
  repeats: z.number(),
  vector: z.optional(z.string()),
});

export type Goal = z.infer<typeof goalSchema>;

const GOAL_CHARS = 2000;

export function newGoal(prompt: string, from: number, at: number): Goal {
  const text = safeLine(prompt, GOAL_CHARS);
  return { text, from, at, repeats: repeatsAsked(text) };
}
