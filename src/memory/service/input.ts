// What people and applications hand to the memory. Unlike a model's reply, it is refused if any part is wrong.
import * as z from "zod/mini";
import english from "zod/v4/locales/en.js";
import { lenient } from "../../clients/content";
import { safeLine } from "../../redaction/safe-line";
import { fault } from "../../text/errors";
import { oneLine } from "../../text/text";
import type { Message } from "../rules/conversation";
import { memoryText } from "../rules/parse";
import { MAX_BASINS, MAX_KEYWORDS, TEXT_LIMITS } from "../rules/state";

export const noSuchBasin = (id: string) => fault("ENOTFOUND", `there is no basin with the id "${oneLine(id, 80)}"`);

/** Throws an error that names `what` was read and where it is wrong, but never the value. */
export function validate<T>(schema: z.ZodMiniType<T>, value: unknown, what: string): T {
  const parsed = schema.safeParse(value, { error: english().localeError });
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const place = issue?.path.length ? ` at "${issue.path.join(".")}"` : "";
  throw fault("EINVALID", safeLine(`${what} is not valid${place}: ${issue?.message}`, 500));
}

const bounded = (limit: number) =>
  z.pipe(
    z.string().check(z.maxLength(limit)),
    z.transform((value) => memoryText(value, limit)),
  );
const filled = (limit: number) => bounded(limit).check(z.refine((value) => value !== "", "it is blank"));

export const seedSchema = z.object({
  label: filled(TEXT_LIMITS.label),
  description: z._default(bounded(TEXT_LIMITS.description), ""),
  keywords: z._default(z.array(filled(TEXT_LIMITS.keyword)).check(z.maxLength(MAX_KEYWORDS)), []),
});

export const seedsSchema = z.array(seedSchema).check(z.minLength(1, "it has no basins"), z.maxLength(MAX_BASINS));

const blocks = z.array(z.object({ type: z.string(), text: z.optional(z.string()) }));
const message = z.object({
  role: z.enum(["user", "assistant", "system", "developer", "tool"]),
  content: z.nullable(z.union([z.string(), blocks], "expected a string or a list of content blocks")),
  at: lenient(z.number().check(z.nonnegative())),
  key: lenient(z.string().check(z.regex(/^[0-9a-z]{10}$/))),
});

/** Messages as chat APIs write them. Only what the user and the assistant said is kept. */
export const messagesSchema = z.pipe(
  z.array(message).check(z.minLength(1, "it has no messages")),
  z.transform((messages) =>
    messages.flatMap(({ role, content, ...rest }): Message[] => {
      const text = typeof content === "string" ? content : content?.flatMap((block) => block.text ?? []).join("\n");
      return role === "user" || role === "assistant" ? [{ role, content: text ?? "", ...rest }] : [];
    }),
  ),
);
