// Reads what a model or a caller proposes, and trusts none of it. What is malformed is left out; the rest is bounded.
import * as z from "zod/mini";
import { safeLine } from "../../redaction/safe-line";
import { inert } from "../../text/text";
import { MAX_BASINS, MAX_KEYWORDS, TEXT_LIMITS } from "./state";
import type { CleanUpdate, Update } from "./update";
import { clamp, MAX_DELTA } from "./weights";

const MAX_REPLY_CHARS = 100_000;
const MAX_OPENINGS = 200;

/** Text as the memory keeps it: redacted, on one line, and unable to open or close a tag. */
export const memoryText = (text: string, limit: number): string => inert(safeLine(text, limit).normalize(), limit);

const text = (limit: number) =>
  z.pipe(
    z.string(),
    z.transform((value) => memoryText(value, limit)),
  );
const filled = (limit: number) => text(limit).check(z.refine((value) => value !== ""));

function list<T>(item: z.ZodMiniType<T>, limit = MAX_BASINS) {
  const items = (value: unknown) => (Array.isArray(value) ? value.slice(0, limit * 4) : []);
  const valid = (value: unknown) => items(value).flatMap((entry) => item.safeParse(entry).data ?? []);
  return z.pipe(
    z.optional(z.unknown()),
    z.transform((value) => valid(value).slice(0, limit)),
  );
}

const id = z.string();
const keywords = list(filled(TEXT_LIMITS.keyword), MAX_KEYWORDS);
const names = { label: filled(TEXT_LIMITS.label), description: z.catch(text(TEXT_LIMITS.description), "") };
const seed = z.object({ ...names, keywords });
const delta = z.pipe(
  z.catch(z.number(), 0),
  z.transform((value) => clamp(value, -MAX_DELTA, MAX_DELTA)),
);

const proposal = z.object({
  basin_updates: list(z.object({ id, weight_delta: delta, new_keywords: keywords, remove_keywords: keywords })),
  new_connections: list(z.object({ from: id, to: id, reason: z.catch(text(TEXT_LIMITS.reason), "") }), 10),
  emerging_patterns: list(filled(TEXT_LIMITS.pattern), 5),
  new_basin: z.catch(z.nullable(seed), null),
  phase_shift: z.catch(z.boolean(), false),
});

const conversations = z.catch(z.int().check(z.positive()), 1);
const months = z.record(z.string().check(z.regex(/^\d{4}-\d\d$/)), conversations);

const anyUpdate = z.extend(proposal, {
  new_basin: z.catch(z.nullable(z.extend(seed, { conversations, months: z.optional(months) })), null),
  adoptions: list(z.object({ id, conversations, months })),
  add_basins: list(seed),
  remove_basins: list(z.object({ id, into: z.optional(id) })),
  describe_basins: list(z.object({ id, ...names })),
  consolidations: list(z.object({ id, keywords })),
  settled_patterns: list(filled(TEXT_LIMITS.pattern)),
});

export const cleanUpdate = (update: unknown): CleanUpdate => anyUpdate.safeParse(update).data ?? anyUpdate.parse({});

/** The update in a model's reply, which may be wrapped in prose or a code fence. Throws if there is none. */
export function parseUpdate(reply: string): Update {
  const isUpdate = (value: Fields) => Object.keys(proposal.shape).some((field) => field in value);
  return proposal.parse(jsonIn(reply, "update", isUpdate));
}

export function parseSummary(reply: string): { summary: string; vibes: string[] } {
  const schema = z.object({ summary: filled(1000), vibes: list(filled(20), 4) });
  return schema.parse(jsonIn(reply, "summary", (value) => schema.safeParse(value).success));
}

export function parseKeywords(reply: string): string[] {
  const wordsOf = (value: Fields) => keywords.parse(Array.isArray(value) ? value : value.keywords);
  return wordsOf(jsonIn(reply, "keywords", (value) => wordsOf(value).length > 0));
}

type Fields = Record<string, unknown>;

/** The last JSON value in the reply that `fits`: a model that corrects itself means the later one. */
function jsonIn(reply: string, what: string, fits: (value: Fields) => boolean): Fields {
  if (reply.length > MAX_REPLY_CHARS) throw new Error(`the model's reply is over ${MAX_REPLY_CHARS} characters`);
  const opening = /\{\s*"|\[\s*"/g;
  let found: Fields | undefined;
  for (let tries = 0, match = opening.exec(reply); match && tries < MAX_OPENINGS; match = opening.exec(reply)) {
    const end = closingOf(reply, match.index);
    try {
      const value = JSON.parse(reply.slice(match.index, end));
      if (fits(value)) found = value;
      opening.lastIndex = end;
    } catch {
      tries++;
    }
  }
  if (!found) throw new Error(`the model's reply holds no ${what} in valid JSON`);
  return found;
}

/** Just past the bracket that closes the one at `start`. */
function closingOf(reply: string, start: number): number {
  let [depth, quoted] = [0, false];
  for (let i = start; i < reply.length; i++) {
    const character = reply[i];
    if (character === "\\") i++;
    else if (character === '"') quoted = !quoted;
    else if (quoted) continue;
    else if (character === "{" || character === "[") depth++;
    else if ((character === "}" || character === "]") && --depth === 0) return i + 1;
  }
  return reply.length;
}
