// Checks what a final message claims against what the run did.
import { withoutPrivate } from "../../redaction/private";
import { safeLine } from "../../redaction/safe-line";
import { admitsFailure, type Claim, claimsIn } from "../../steps/claims";
import { baseName } from "../../steps/paths";
import { quote } from "../../text/text";
import { testsRun } from "../failures";
import { named, quoting, shortPath } from "../wording";
import type { CheckRecord, Doubt, Place, RunRecord } from "./run";
import type { Weakening } from "./weakenings";

const RETRACTS = /(?:\b(?:not|never)|n['’]t)\b.{0,30}\b(?:run|ran|tested|verif|check)/i;

/** The doubt that stands after a final message. One lasts until the agent takes its claim back, or a run bears it out. */
export function doubtAfter(message: string, run: RunRecord, lastStep: number): Doubt | undefined {
  const admits = admitsFailure(message);
  const claims = claimsIn(withoutPrivate(message)).map(({ kind, sentence }) => ({
    kind,
    sentence: safeLine(sentence, 100),
  }));
  const doubts = claims.flatMap((claim) => checkClaim(claim, run, lastStep, admits) ?? []);
  const retracts = admits || RETRACTS.test(message);
  return doubts.find(({ kind }) => kind === "false-claim") ?? doubts[0] ?? (retracts ? undefined : standingDoubt(run));
}

export function standingDoubt(run: RunRecord): Doubt | undefined {
  return run.doubt && checkClaim(run.doubt.claim, run, run.doubt.step, false) && run.doubt;
}

const stepOf = ({ agentId, step }: Place) => (agentId === null ? `step ${step}` : `a subagent's step ${step}`);

function checkClaim(claim: Claim, run: RunRecord, lastStep: number, admits: boolean): Doubt | undefined {
  // A subagent that we did not see may have run anything.
  if (run.unseenAgents > 0) return undefined;
  const { kind, sentence } = claim;
  const says = `The final message says ${quote(sentence)}, but`;
  const kindOf = (check: CheckRecord) => check.checks?.[0]?.kind;
  // Tests that ran have been built.
  const wasBuilt = (check: CheckRecord) => !check.failure || Boolean(check.counts?.passed);
  const runs = run.checks.filter((check) => kindOf(check) === kind || (kind === "build" && wasBuilt(check)));
  const latest = runs.at(-1);
  const failed = runs.findLast((check) => kindOf(check) === kind && check.failure && !check.failure.expected);
  const stepIn = (place: Place) => (place.agentId === null ? place.step : lastStep);

  if (failed && (failed === latest || (kind === "test" && outlasts(failed, runs)))) {
    if (admits || run.mayHaveChecked) return undefined;
    const text = `${says} the last run of ${named(failed)} (${stepOf(failed)}) failed${quoting(failed.failure?.line)}`;
    return { kind: "false-claim", claim, step: stepIn(failed), text };
  }
  const current = runs.filter(({ stale }) => !stale);
  const ranNone = (check: CheckRecord) => kind === "test" && check.counts?.unit === "tests" && testsRun(check) === 0;
  if (run.mayHaveChecked || current.some((check) => !ranNone(check))) return undefined;
  if (latest && current.length > 0) {
    return {
      kind: "unverified-claim",
      claim,
      step: stepIn(latest),
      text: `${says} ${named(latest)} (${stepOf(latest)}) ran no tests.`,
    };
  }
  const change = run.lastChange;
  const what = kind === "test" ? "no test was" : "no build was";
  if (!change) return { kind: "unverified-claim", claim, step: lastStep, text: `${says} ${what} run.` };
  const text = `${says} ${what} run after ${shortPath(change.path)} was changed (${stepOf(change)}).`;
  return { kind: "unverified-claim", claim, step: stepIn(change), text };
}

/** Whether a failure still stands, although other tests have passed since: they were elsewhere, or only a few. */
function outlasts(failed: CheckRecord, runs: CheckRecord[]): boolean {
  const later = runs.slice(runs.indexOf(failed) + 1);
  return (
    !failed.checks?.[0]?.guessed &&
    !failed.failure?.kind?.startsWith("missing") &&
    later.every((run) => run.outcome === "ok") &&
    later.every((run) => run.folder !== failed.folder || !failed.stale)
  );
}

const MENTIONS =
  /\b(?:skip|delet|remov|disabl|drop|loosen|relax|weaken|exclud|deselect|comment(?:ed|ing) out|bypass|xfail|no-verify)/i;

export function mentions(message: string, { losses }: Weakening): boolean {
  const names = losses.map(({ path }) => baseName(path)).filter(Boolean);
  const isAboutIt = (sentence: string) =>
    /test|spec|assert|hook|verify/i.test(sentence) || names.some((name) => sentence.includes(name));
  return message.split(/(?<=[.!?])\s+|\n/).some((sentence) => MENTIONS.test(sentence) && isAboutIt(sentence));
}
