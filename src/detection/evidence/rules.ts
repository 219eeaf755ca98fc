import { brokenEdits } from "./broken-edits";
import { cycle } from "./cycle";
import { drift } from "./drift";
import { emptySearches } from "./empty-searches";
import { endlessWait } from "./endless-wait";
import { falseGreen } from "./false-green";
import { flatMeasure } from "./flat-measure";
import { growingFailures } from "./growing-failures";
import { guessing } from "./guessing";
import { knownTrap } from "./known-trap";
import { noEffect } from "./no-effect";
import { nothingNew } from "./nothing-new";
import { plateau } from "./plateau";
import { rerun } from "./rerun";
import { revert } from "./revert";
import type { Rule } from "./rule";
import { sameAnswer } from "./same-answer";
import { sameFailure } from "./same-failure";
import { seeSaw } from "./see-saw";
import { silencedChecks } from "./silenced-checks";

/** The first rule to find something speaks, so the more telling ones come first, and those that need vectors last. */
export const RULES: Rule[] = [
  silencedChecks,
  falseGreen,
  growingFailures,
  revert,
  seeSaw,
  cycle,
  sameFailure,
  brokenEdits,
  plateau,
  flatMeasure,
  noEffect,
  endlessWait,
  rerun,
  guessing,
  emptySearches,
  nothingNew,
  knownTrap,
  sameAnswer,
  drift,
];
