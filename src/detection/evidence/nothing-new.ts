// Reading, searching and running bring only what the agent has already seen.
import { hasFailed, type Step } from "../../steps/step";
import { quote } from "../../text/text";
import { adviceFor, STOPPED } from "../advice";
import { areComparable } from "../failures";
import { latestError, named, times } from "../wording";
import { after, type Context, type Evidence, FAINT, type Finder, periodOf, sincePrompt, triesAmong } from "./evidence";

const STALE = {
  window: 10,
  /** What each step that brings nothing new adds to the strength: a look, a command, and a check that is run again. */
  step: 0.2,
  command: 0.16,
  rerun: 0.3,
  /** A step with no more than this share of new lines brings nothing new. */
  newShare: 0.15,
  /** What each step that does bring something takes off. */
  fresh: 0.05,
};

export const nothingNew: Finder = (context) => {
  const { last, steps } = context;
  const isChange = (step: Step) =>
    step.changes && step.kind !== "delegate" && !step.edits?.every(({ operation }) => operation === "restore");
  const unchanged = after(sincePrompt(steps), isChange);
  const weightOf = (step: Step) => staleness(step, unchanged, steps);
  if (unchanged.at(-1) !== last || weightOf(last) === 0) return undefined;
  // Polls are slow, so more of them are looked at.
  const recent = triesAmong(
    unchanged.slice(last.waits ? 0 : -STALE.window).filter((step) => last.waits || !step.waits),
  );
  const weights = recent.map(weightOf);
  const start = weights.findIndex((weight) => weight > 0);
  const stale = recent.filter((_, i) => weights[i]);
  const strength = recent
    .slice(start)
    .reduce((sum, step, i) => sum + (weights[start + i] || (step.fresh > 0 ? -STALE.fresh : 0)), 0);
  return strength < FAINT ? undefined : { kind: "nothing-new", strength, steps: stale, ...describe(stale, context) };
};

function staleness(step: Step, unchanged: Step[], steps: Step[]): number {
  const { kind, lines, fresh, call, n } = step;
  if (step.running || step.cutOff || kind === "delegate" || (kind === "wait" && lines === 0)) return 0;
  if (kind === "idle") return STALE.step;
  if (step.checks && !step.waits) {
    // A subagent may have changed something.
    const before = after(
      unchanged.filter((each) => each.n < n),
      (each) => each.kind === "delegate",
    );
    if (before.some((earlier) => isRerun(step, earlier)))
      return step.origin && before.some((each) => each.origin === step.origin) && fresh > 0 ? 0 : STALE.rerun;
  }
  if (kind === "search" && lines === 0) return respells(step, steps) ? STALE.step * 1.25 : 0;
  const repeated = steps.some((earlier) => earlier.call === call && earlier.n < n && !earlier.running);
  // A new command may be run for its effect, whatever it prints.
  if ((kind === "run" || kind === "tool" || kind === "edit") && !repeated && (fresh > 0 || lines < 3 || step.commits))
    return 0;
  if (step.checks && !step.waits) return 0;
  const isStale = lines > 0 ? fresh <= lines * STALE.newShare : repeated || (kind === "read" && !step.folder);
  // The same command may do a new batch of work each time, and say no more than that.
  const weight =
    (kind === "run" || (kind === "tool" && lines < 2)) && !step.failure && !step.waits ? STALE.command : STALE.step;
  return isStale ? weight : 0;
}

/** The same check, through whatever filter, with no sign that it came out differently. */
function isRerun(step: Step, earlier: Step): boolean {
  if (!earlier.checks || earlier.running || earlier.n === step.origin) return false;
  if (step.outcome !== earlier.outcome && step.outcome !== "unknown" && earlier.outcome !== "unknown") return false;
  const sameTotals = step.counts?.failed === earlier.counts?.failed && step.counts?.passed === earlier.counts?.passed;
  if (areComparable(step, earlier))
    return sameTotals && (step.checks?.[0]?.key === earlier.checks[0]?.key || hasFailed(step));
  return step.call === earlier.call || step.checks?.[0]?.key === earlier.checks[0]?.key;
}

/** Whether the searches just before it found nothing either, and looked for much the same. */
function respells({ n, terms = [] }: Step, steps: Step[]): boolean {
  const empty = after(
    steps.filter((step) => step.n < n),
    (step) => step.kind !== "search" || step.lines > 0,
  );
  return empty.some((earlier) => earlier.terms?.some((term) => terms.includes(term)));
}

function describe(
  stale: Step[],
  { last, steps }: Context,
): Pick<Evidence, "regime" | "finding" | "advice" | "failing"> & { steps?: Step[] } {
  if (last.waits) {
    return {
      regime: "STUCK",
      finding: `${stale.length} polls, most recently ${named(last)}, have shown nothing new.`,
      advice: STOPPED,
    };
  }
  if (stale.every(({ kind, lines }) => kind === "search" && lines === 0)) {
    return {
      regime: "STUCK",
      finding: `${stale.length} searches for much the same thing, most recently ${quote(last.label, 60)}, have found nothing.`,
      advice:
        "It may go by another name or live elsewhere. It is worth following the code from a file that you know uses it.",
    };
  }
  // Another look at a run's log is no run.
  const reruns = stale.filter(
    (step) => step.checks && !steps.some(({ n, origin }) => origin && origin === step.origin && n < step.n),
  );
  const [check] = reruns.slice(-1);
  if (check && reruns.length * 2 > stale.length) {
    return {
      regime: "STUCK",
      steps: reruns,
      failing: reruns.findLast(hasFailed),
      finding: `You ran checks again ${times(reruns.length)} although you had edited nothing since they last ran, most recently ${named(check)}.${check.failure ? latestError([check]) : ""}`,
      advice:
        check.outcome === "ok"
          ? "It has passed, so it is worth moving on."
          : "It is worth working from the output that you already have.",
    };
  }
  const period = periodOf(steps, (period) => 2 * period + 1);
  return {
    regime: period && (period > 2 || last.kind === "tool") ? "CYCLING" : "STUCK",
    finding: `${stale.length} steps, most recently ${named(last)}, showed almost nothing that you had not already seen.${latestError([last])}`,
    advice: hasFailed(last)
      ? adviceFor(last, [])
      : "You may already know enough to act. If not, it is worth naming the one missing fact, and looking for it somewhere new.",
  };
}
