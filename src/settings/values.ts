// The values that settings may have, and how a bad one is reported.
import * as z from "zod/mini";
import { oneLine } from "../text/text";
import { EVIDENCE_KINDS } from "./evidence-kinds";

export const MODES = ["off", "observe", "steer", "halt"] as const;
export type Mode = (typeof MODES)[number];

export type Report = (problem: string) => void;

export interface Rule<T> {
  schema: z.ZodMiniType<T>;
  expected: string;
}

export const MODE: Rule<Mode> = { schema: z.enum(MODES), expected: `one of ${MODES.join(", ")}` };
export const SECTION = { schema: z.record(z.string(), z.unknown()), expected: "a JSON object" };
export const SWITCH = { schema: z.enum(["0", "1"]), expected: "0 or 1" };
const KIND = { schema: z.enum(EVIDENCE_KINDS), expected: `one of ${EVIDENCE_KINDS.join(", ")}` };

export const wholeNumber = (low: number, high: number): Rule<number> => ({
  schema: z.coerce.number().check(z.refine((n) => Number.isInteger(n) && n >= low && n <= high)),
  expected: `a whole number from ${low} to ${high}`,
});

/** Undefined for a setting that is absent, and for one that has been reported. */
export function checked<T>(name: string, value: unknown, rule: Rule<T>, report: Report): T | undefined {
  if (value === undefined || value === "") return undefined;
  // Coercion would take `true` for 1, and so for one day.
  const parsed = typeof value === "boolean" ? undefined : rule.schema.safeParse(value);
  if (!parsed?.success) report(`${name} must be ${rule.expected}, not ${oneLine(JSON.stringify(value), 60)}`);
  return parsed?.data;
}

/** The items of a list, or of a text with commas. */
export function listed(value: unknown): unknown[] {
  if (typeof value === "string") return value.split(",").flatMap((item) => item.trim() || []);
  return [value ?? []].flat();
}

/** One kind that is not known does not spoil the others. */
export const checkedKinds = (name: string, value: unknown, report: Report): string[] =>
  listed(value).flatMap((kind) => checked(`each kind in ${name}`, kind, KIND, report) ?? []);
