// How the report's figures are put, in the terminal and on the page alike.
import prettyMs from "pretty-ms";
import { clip } from "../text/text";
import type { EpisodeReport } from "./replay/agents";
import type { Cost } from "./replay/cost";

export const whole = (n: number): string => n.toLocaleString("en-US");

export const many = (n: number, noun: string): string => `${whole(n)} ${noun}${n === 1 ? "" : "s"}`;

const rounded = (n: number): string => n.toLocaleString("en-US", { notation: "compact", maximumSignificantDigits: 3 });

const duration = (ms: number): string =>
  ms < 1000 ? "0s" : prettyMs(ms, { unitCount: 2, secondsDecimalDigits: 0, hideYearAndDays: true });

function shareOf(part: number, total: number): string {
  const percent = (100 * part) / (total || 1);
  return part > 0 && percent < 0.1 ? "<0.1%" : `${percent.toFixed(part > 0 && percent < 10 ? 1 : 0)}%`;
}

/** In local time. Sweden writes dates as ISO 8601 does. */
export const day = (at: number): string => (at ? new Date(at).toLocaleDateString("sv") : "");

export const shortId = (id: string): string => (/^[0-9a-f]{8}-/.test(id) ? id.slice(0, 8) : clip(id, 24));

export const folderName = (project: string | null): string => project?.split(/[\\/]/).findLast(Boolean) ?? "";

/** Time and tokens are left out where a transcript does not record them. */
export const costLine = ({ steps, ms, tokens }: Cost): string =>
  [many(steps, "step"), ms > 0 && duration(ms), tokens > 0 && `${rounded(tokens)} tokens`].filter(Boolean).join(", ");

export const spentLine = ({ cost, spokenAt }: EpisodeReport): string =>
  cost.steps > 0 ? `${costLine(cost)} after step ${spokenAt}` : `last seen at step ${spokenAt}`;

/** The rows of the headline: what was spent after the first steers, out of how much. */
export function figures(after: Cost, overall: Cost) {
  const rows = [
    ["steps", "steps", whole],
    ["ms", "working time", duration],
    ["tokens", "tokens", rounded],
    ["cacheReadTokens", "cache reads", rounded],
  ] as const;
  return rows
    .filter(([key]) => overall[key] > 0)
    .map(([key, name, format]) => ({
      name: key === "steps" && after.steps === 1 ? "step" : name,
      value: format(after[key]),
      share: `${shareOf(after[key], overall[key])} of ${format(overall[key])}`,
    }));
}

export const OUTCOMES: Record<EpisodeReport["outcome"], string> = {
  fixed: "fixed in the end",
  "moved-on": "the work moved on",
  "new-goal": "the user set a new goal",
  unresolved: "unresolved",
};

export const NOT_A_SAVING = "This is what was spent, not what a steer would have saved.";
