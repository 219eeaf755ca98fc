// What one step shows: enough evidence of trouble, or else a healthy regime.
import { type Cause, findCause } from "./causes";
import { drift } from "./evidence/drift";
import { type Context, type Evidence, FAINT, type Finder } from "./evidence/evidence";
import { falseCommit } from "./evidence/false-commit";
import { noProgress } from "./evidence/no-progress";
import { nothingNew } from "./evidence/nothing-new";
import { revertedEdit } from "./evidence/reverted-edit";
import { sameResult } from "./evidence/same-result";
import { weakenedTests } from "./evidence/weakened-tests";
import type { Reading } from "./healthy";
import { thresholdFor } from "./policy";

/** Of several that are enough, the first speaks, so the more telling ones come first. */
const FINDERS: Finder[] = [weakenedTests, falseCommit, revertedEdit, sameResult, noProgress, nothingNew, drift];

/** The share of the second strongest evidence that is added to the strongest. */
const SECOND_SHARE = 0.3;

export interface Assessment {
  trouble?: Evidence;
  /** Tests were weakened. That goes on record even if the user wants no steers about it. */
  weakening?: Evidence;
  /** The regime if there is no trouble. Undefined if the step says nothing about it. */
  reading?: Reading;
  /** Texts whose vectors might show trouble. */
  needs: string[];
}

/** Evidence of the `muted` kinds is left out. */
export function assess(context: Context, muted: string[] = []): Assessment {
  const results = FINDERS.flatMap((find) => find(context) ?? []);
  const weighed = results.flatMap((result) => ("needs" in result ? [] : weigh(result, context)));
  const weakening = weighed.find(({ evidence, weight }) => evidence.losses && weight >= 1)?.evidence;
  const found = weighed.filter(({ evidence }) => !muted.includes(evidence.kind));
  const [strongest, second] = found.toSorted((a, b) => b.weight - a.weight);
  const mixed = (strongest?.weight ?? 0) + (second && second.weight >= FAINT ? SECOND_SHARE * second.weight : 0);
  const chosen = found.find(({ weight }) => weight >= 1) ?? (mixed >= 1 ? strongest : undefined);
  if (!chosen) return { weakening, needs: results.flatMap((result) => ("needs" in result ? result.needs : [])) };
  return {
    weakening,
    trouble: { ...chosen.evidence, advice: chosen.cause?.text ?? chosen.evidence.advice },
    needs: [],
  };
}

function weigh(evidence: Evidence, context: Context): { evidence: Evidence; cause?: Cause; weight: number } {
  const cause = findCause(evidence, context);
  return {
    evidence,
    cause,
    weight: (evidence.strength * (cause?.boost ?? 1)) / thresholdFor(evidence, context) + 1e-9,
  };
}
