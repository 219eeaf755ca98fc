// The values that settings may have, and how a bad one is reported.
import { isObject } from "../files/commented-json";
import { oneLine } from "../text/text";
import { EVIDENCE_KINDS } from "./evidence-kinds";

export const MODES = ["off", "observe", "steer", "halt"] as const;
export type Mode = (typeof MODES)[number];

export type Report = (problem: string) => void;

export interface Rule<T> {
  /** Undefined for a bad value. */
  read(value: unknown): T | undefined;
  expected: string;
}

const oneOf = <T>(choices: readonly T[]): Rule<T> => ({
  read: (value) => choices.find((choice) => choice === value),
  expected: `one of ${choices.join(", ")}`,
});

export const MODE = oneOf(MODES);
export const SWITCH = oneOf(["0", "1"]);
const KIND = oneOf(EVIDENCE_KINDS);

export const SECTION: Rule<Record<string, unknown>> = {
  read: (value) => (isObject(value) ? value : undefined),
  expected: "a JSON object",
};

export const wholeNumber = (low: number, high: number): Rule<number> => ({
  read(value) {
    const n = typeof value === "string" ? Number(value) : value;
    return typeof n === "number" && Number.isInteger(n) && n >= low && n <= high ? n : undefined;
  },
  expected: `a whole number from ${low} to ${high}`,
});

/** Undefined for a setting that is absent, and for one that has been reported. */
export function checked<T>(name: string, value: unknown, rule: Rule<T>, report: Report): T | undefined {
  if (value === undefined || value === "") return undefined;
  const result = rule.read(value);
  if (result === undefined) report(`${name} must be ${rule.expected}, not ${oneLine(JSON.stringify(value), 60)}`);
  return result;
}

/** The items of a list, or of a text with commas. */
export function listed(value: unknown): unknown[] {
  if (typeof value === "string") return value.split(",").flatMap((item) => item.trim() || []);
  return [value ?? []].flat();
}

/** One kind that is not known does not spoil the others. */
export const checkedKinds = (name: string, value: unknown, report: Report): string[] =>
  listed(value).flatMap((kind) => checked(`each kind in ${name}`, kind, KIND, report) ?? []);
