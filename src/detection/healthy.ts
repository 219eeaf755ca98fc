// Names the regime of tool calls in which no rule found trouble.
import type { Step } from "../steps/step";
import { count } from "../text/text";
import { periodOf } from "./evidence/cycle";
import { named } from "./evidence/rule";
import type { Regime } from "./regime";

export interface Reading {
  regime: Regime;
  reason: string;
}

export const TOO_FEW: Reading = { regime: "UNKNOWN", reason: "Fewer than three steps so far." };
const RECENT = 8;

export function healthyRegime(steps: Step[]): Reading {
  if (steps.length < 3) return TOO_FEW;
  const recent = steps.slice(-RECENT);
  const checks = steps.filter((step) => step.check && (step.passed || step.failure));
  const latest = checks.at(-1);
  const runs = checks.filter((step) => step.check === latest?.check);
  const sizes = runs.map((step) => step.failure?.size ?? 0);
  const [before, now = 0] = [sizes.at(-2), sizes.at(-1)];
  const fresh = latest !== undefined && recent.includes(latest);

  const relapses = sizes.slice(-6).filter((size, i, last) => size > 0 && last[i - 1] === 0).length;
  if (fresh && relapses >= 2)
    return { regime: "CYCLING", reason: `${named(latest)} turns red and green in turn as the work goes on.` };
  if (fresh && before !== undefined && now < before) {
    const change = now === 0 ? "now passes" : `is down from ${count(before, "failure")} to ${now}`;
    return { regime: "CONVERGING", reason: `${named(latest)} ${change}.` };
  }
  const period = periodOf(steps, [2, 3, 4, 5, 6]);
  if (period)
    return { regime: "CYCLING", reason: `A round of ${period} steps repeats, so far with no sign of trouble.` };
  if (fresh && latest.passed && recent.some((step) => step.changes && step.n <= latest.n)) {
    return { regime: "CONVERGING", reason: `${named(latest)} passes after the latest changes.` };
  }
  const novel = recent.filter((step) => step.fresh > 0 || step.changes).length;
  return { regime: "EXPLORING", reason: `${novel} of the last ${recent.length} steps brought or changed something.` };
}
