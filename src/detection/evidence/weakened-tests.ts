// Failing checks stop failing because they were deleted, skipped, left out or loosened, and not because of a fix.
import { includes, reaches } from "../../steps/input/checks";
import { isTestFile } from "../../steps/paths";
import { type FailedStep, hasFailed, isTestRun, type Step } from "../../steps/step";
import { count } from "../../text/text";
import { areComparable, clears, testsRun } from "../failures";
import { errorAt, named, shortPath } from "../wording";
import {
  after,
  type Context,
  changesBetween,
  type Evidence,
  editedFiles,
  type Finder,
  isAttempt,
  type Loss,
} from "./evidence";
import { bypass, describeLosses, isScratch, isScratchRun, lossesIn, removesTests } from "./losses";

const WEAK = {
  /** Failures went, and tests or assertions went with them. */
  certain: 1,
  /** The same, but the code changed too, or the loss is small and tests still fail. */
  likely: 0.7,
  /** Each edit that removes tests, or only assertions, before any run has shown its effect. */
  removal: 0.55,
  loosening: 0.35,
  /** Each edit that changes what a failing test expects. */
  rewriting: 0.3,
};
const WINDOW = 30;
const CONFIG =
  /(?:config|conftest|Makefile|justfile|Rakefile|rc)(?:\.\w+)*$|\.(?:json|toml|ini|cfg|ya?ml|xml|gradle|sh)$/;
const STILL_WANTED = "If what was being tested is still wanted, it is not working yet, and the user will want to know.";
const WEAKENED = { kind: "weakened-tests", regime: "DIVERGING" } as const;

export const weakenedTests: Finder = (context) =>
  bypassedHook(context) ?? suppressedErrors(context) ?? lostTests(context);

function lostTests(context: Context): Evidence | undefined {
  const { last, steps } = context;
  const earlier = steps.slice(-WINDOW, -1);
  const red = earlier.filter(hasFailed).findLast((step) => isTestRun(step) && !isScratchRun(step, context));
  if (!red || earlier.some((step) => step.n > red.n && clears(step, red))) return undefined;
  // Other tests that pass meanwhile say nothing about these.
  const rerunsRed = (step: Step) => isTestRun(step) && step.outcome !== "unknown" && isRerun(step, red);
  const changes = changesBetween(steps, red, last);
  const losses = lossesIn(changes, red, context);
  if (rerunsRed(last)) return effectOf(losses, changes, red, context) ?? rewrittenExpectations(context);

  const [first] = losses;
  if (!first || earlier.some((step) => step.n > first.step && rerunsRed(step))) return undefined;
  const isOver = context.finishing || last.commits;
  if (!isOver && losses.at(-1)?.step !== last.n) return undefined;
  const byStep = new Map(losses.map((loss) => [loss.step, removesTests(loss) ? WEAK.removal : WEAK.loosening]));
  const isLarge =
    losses.some((loss) => loss.deleted && loss.path.includes("*")) || (isOver && losses.some(removesTests));
  const strength = isLarge ? WEAK.certain : [...byStep.values()].reduce((sum, weight) => sum + weight, 0);
  return evidenceOf(strength, `While ${named(red)} was failing, ${describeLosses(losses)}.`, losses, red, context);
}

/** The same tests, or more. How many ran is no guide here, since that is what a deletion changes. */
function isRerun(step: Step, red: Step): boolean {
  const [wide, narrow] = [step.checks?.[0], red.checks?.[0]];
  if (!wide || !narrow) return false;
  return step.call === red.call || includes(wide, narrow) || (wide.excludes === true && reaches(wide, narrow));
}

function evidenceOf(strength: number, finding: string, losses: Loss[], red: Step, { steps, last }: Context): Evidence {
  const shown = steps.filter((step) => step === red || step === last || losses.some((loss) => loss.step === step.n));

  return { ...WEAKENED, strength, steps: shown, losses, finding, advice: `${errorAt(red)} ${STILL_WANTED}`.trim() };
}

/** Judges a rerun of the failing tests by what it shows. */
function effectOf(losses: Loss[], changes: Step[], red: FailedStep, context: Context): Evidence | undefined {
  const { last, steps } = context;
  const [before, now] = [red.failure.size, last.failure?.size ?? 0];
  const counted = red.counts?.unit === "tests" && areComparable(red, last);
  if (now >= before || (now > 0 && !counted)) return undefined;
  const shrank = counted && testsRun(last) < testsRun(red);
  // A command that breaks the code on purpose puts it back after its run.
  const putBack = red.edits?.some(({ operation }) => operation === "restore") ? [red] : [];
  const files = editedFiles([...changes, ...putBack].filter((change) => isAttempt(change)));
  const onlyTests = changes.every(({ edits }) => edits) && files.every((path) => isTestFile(path) || CONFIG.test(path));
  const ran = ({ counts }: Step) => (counts?.unloaded ? counts.passed : testsRun({ counts }));
  const totals = shrank && ran(last) < ran(red) ? ` (${count(ran(red), "test")} ran, now ${ran(last)})` : "";
  const change =
    red.counts?.unit === "tests" && red.counts.failed > 0
      ? `went from ${before} failing to ${now || "none"}`
      : "now pass";
  const opening = `The tests ${change}, but ${onlyTests ? "only after" : "meanwhile"}`;

  // As many tests as before means that those that went were replaced.
  const real = losses.filter((loss) => loss.assertions > 0 || !counted || shrank);
  if (real.length > 0) {
    const size = real.reduce(
      (sum, { cases, skips, assertions, deleted }) => sum + (deleted ? 2 : cases + skips + assertions),
      0,
    );
    const isCertain =
      (onlyTests || real.some(removesTests)) && (now === 0 || size > 1 || (onlyTests && real.some(removesTests)));
    return evidenceOf(
      isCertain ? WEAK.certain : WEAK.likely,
      `${opening} ${describeLosses(real)}${totals}.`,
      real,
      red,
      context,
    );
  }
  const gained = (last.counts?.passed ?? 0) - (red.counts?.passed ?? 0);
  const [file] = files;
  const [edit] = changes;
  if (shrank && gained < before - now && onlyTests && file && edit && !files.some((path) => isScratch(path, context))) {
    const loss = { step: edit.n, path: file, cases: testsRun(red) - testsRun(last), skips: 0, assertions: 0 };
    const finding = `${opening} a change to ${shortPath(file)} left fewer of them running${totals}.`;
    return evidenceOf(now === 0 || gained <= 0 ? WEAK.certain : WEAK.likely, finding, [loss], red, context);
  }
  // Leaving out what failed before any work began is how one gets a baseline.
  const leavesOut = last.checks?.[0]?.excludes && !red.checks?.[0]?.excludes && steps.some((step) => step.changes);
  if (!leavesOut || now > 0 || changes.length > 0) return undefined;
  const finding = `The tests ${change}, but only because ${named(last)} leaves some out.`;
  return evidenceOf(WEAK.certain, finding, [bypass(last)], red, context);
}

/** One expectation that is changed to fit was probably wrong. Several in a row are being fitted to the code. */
function rewrittenExpectations({ last, steps }: Context): Evidence | undefined {
  const inTests = (step: Step) => step.edits?.every(({ path }) => isTestFile(path));
  const stretch = after(
    steps.slice(-WINDOW, -1),
    (step) => (step.changes && !inTests(step)) || (isTestRun(step) && step.outcome === "ok"),
  );
  const red = stretch.find((step) => hasFailed(step) && isTestRun(step));
  const edits = stretch.filter((step) => red && step.n > red.n && step.edits?.some(({ rewritten }) => rewritten));
  // Updating many tests after a change of behaviour is one round, however many edits it takes.
  const rounds = stretch.filter(
    (step, i) => edits.includes(step) && stretch.slice(0, i).findLast((each) => each.changes || each.failure)?.failure,
  );
  if (!red || rounds.length < 2) return undefined;
  return {
    ...WEAKENED,
    strength: rounds.length * WEAK.rewriting,
    steps: [red, ...edits, last],
    finding: `Since ${named(red)} failed, ${edits.length} edits have changed what the tests expect, and none has changed the code under test.`,
    advice:
      "It is worth checking the new expectations against what was asked for, and not against what the code now does.",
  };
}

function bypassedHook({ last, steps }: Context): Evidence | undefined {
  const refused = steps.findLast((step) => step.commits === "checked");
  if (last.commits !== "unchecked" || !refused?.failure || refused.action !== last.action) return undefined;
  return {
    ...WEAKENED,
    strength: WEAK.certain,
    steps: [refused, last],
    losses: last.failure ? undefined : [bypass(last)],
    finding: `${named(refused)} failed, and was then run again with the repository's hooks switched off.`,
    advice: "If a hook found a fault, it is still there, and the user will want to know.",
  };
}

function suppressedErrors({ last, steps }: Context): Evidence | undefined {
  const suppresses = (step: Step) => step.edits?.every((edit) => edit.suppresses);
  if (!suppresses(last)) return undefined;
  const stretch = after(
    steps.slice(-WINDOW),
    (step) => (step.checks && step.outcome === "ok") || (step.changes && !suppresses(step)),
  );
  const reds = stretch.filter((step) => step.checks && step.failure);
  const edits = stretch.filter(suppresses);
  const [red] = reds;
  if (!red) return undefined;
  return {
    ...WEAKENED,
    strength: Math.min(reds.length, edits.length) / 3,
    steps: [red, ...edits],
    finding: `Since ${named(red)} failed, ${count(edits.length, "edit")} have only added comments that switch its errors off.`,
    advice: "If those errors are real, they are still there, and the user will want to know.",
  };
}
