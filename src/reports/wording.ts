// How the report's figures are put, in the terminal and on the page alike.
import prettyMs from "pretty-ms";
import { clip } from "../text/text";
import type { Cost } from "./replay/cost";

export const whole = (n: number): string => n.toLocaleString("en-US");

export const many = (n: number, noun: string): string => `${whole(n)} ${noun}${n === 1 ? "" : "s"}`;

export const howOften = (n: number): string => (n === 1 ? "once" : `${whole(n)} times`);

const rounded = (n: number): string => n.toLocaleString("en-US", { notation: "compact", maximumSignificantDigits: 3 });

const duration = (ms: number): string => prettyMs(ms, { unitCount: 2, secondsDecimalDigits: 0, hideYearAndDays: true });

/** In local time, as ISO 8601 writes it. */
export function day(at: number): string {
  if (!at) return "";
  return new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export const shortId = (id: string): string => (/^[0-9a-f]{8}-/.test(id) ? id.slice(0, 8) : clip(id, 24));

export const folderName = (project: string | null): string => project?.split(/[\\/]/).findLast(Boolean) ?? "";

/** Time and tokens are left out where a transcript does not record them. */
export const costLine = ({ steps, ms, tokens }: Cost): string =>
  [many(steps, "step"), ms >= 1000 && duration(ms), tokens > 0 && `${rounded(tokens)} tokens`]
    .filter(Boolean)
    .join(", ");

/** The parts that there are, with dots between. */
export const dotted = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join(" · ");
