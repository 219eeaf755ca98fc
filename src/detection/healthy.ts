// Names the regime of tool calls that show no trouble.
import type { Step } from "../steps/step";
import { count } from "../text/text";
import { periodOf } from "./evidence/evidence";
import type { Regime } from "./regime";
import { named } from "./wording";

export interface Reading {
  regime: Regime;
  reason: string;
  /** In place of the regime's usual one. */
  prescription?: string;
}

const RECENT = 8;
const LAPS = 3;

/** Plans and refused calls are steps, and yet show nothing about the work. */
export function tooFew(total: number): Reading {
  const reason =
    total < 3 ? "Fewer than three steps so far." : "Nearly all the steps so far were refused, or only made plans.";
  return { regime: "UNKNOWN", reason };
}

/** For three or more steps of work. */
export function healthyRegime(steps: Step[]): Reading {
  const recent = steps.slice(-RECENT);
  const checks = steps.filter((step) => step.checks && step.outcome !== "unknown");
  const latest = checks.at(-1);
  const runs = checks.filter((step) => step.checks?.[0]?.kind === latest?.checks?.[0]?.kind);
  const sizes = runs.map((step) => step.failure?.size ?? 0);
  const [before, now = 0] = [sizes.at(-2), sizes.at(-1)];
  const isRecent = latest !== undefined && recent.includes(latest);

  const relapses = sizes.slice(-6).filter((size, i, last) => size > 0 && last[i - 1] === 0).length;
  if (isRecent && relapses >= 2) {
    return { regime: "CYCLING", reason: `${named(latest)} fails and passes in turn as the work goes on.` };
  }
  if (isRecent && before !== undefined && now < before) {
    const change = now === 0 ? "now passes" : `is down from ${count(before, "failure")} to ${now}`;
    return { regime: "CONVERGING", reason: `${named(latest)} ${change}.` };
  }
  const period = periodOf(steps, (period) => LAPS * period);
  if (period)
    return { regime: "CYCLING", reason: `A round of ${period} steps repeats, so far with no sign of trouble.` };
  if (isRecent && latest.outcome === "ok" && recent.some((step) => step.changes && step.n <= latest.n)) {
    return { regime: "CONVERGING", reason: `${named(latest)} passes after the latest changes.` };
  }
  const novel = recent.filter((step) => step.fresh > 0 || step.changes).length;
  const reason = `${novel} of the last ${recent.length} steps brought or changed something.`;
  const prescription = steps.some((step) => step.edits)
    ? "Editing has begun, so it is time to commit to one approach."
    : "Nothing has been edited yet, so looking around is fine.";
  return { regime: "EXPLORING", reason, prescription };
}
