// The work has left the goal: it began near the request, and has gone on to edit other things. Vectors alone would
// cry wolf at every detour, so they only confirm what the words already show.
import { dot } from "../../embedding/vector";
import { isProseFile } from "../../steps/paths";
import { embeddedText, hasFailed, isTestRun, type Step } from "../../steps/step";
import { count, quote, stems } from "../../text/text";
import { named, shortPath } from "../wording";
import { after, editedFiles, type Finder, sincePrompt } from "./evidence";

const EDITS = 6;
const FILES = 4;
const EARLY_STEPS = 30;
/** In cosine with the request: how far it must fall, and to what. */
const FALL = 0.25;
const FAR = 0.15;

export const drift: Finder = ({ last, steps, goal, vectors }) => {
  if (!goal || !last.edits || steps.filter((step) => step.edits).length < EDITS) return undefined;
  if (sincePrompt(steps).length < steps.length) return undefined;
  const left = lastOnTopic(steps, goal.text);
  // A merge or a build that fails asks for edits wherever it found a fault, whatever their words.
  if (!left || (left.failure && !isTestRun(left))) return undefined;
  const before = steps.filter(({ n }) => n <= left.n);
  const known = [...editedFiles(before), ...before.flatMap(({ files = [] }) => files)];
  const edits = after(steps, (step) => step === left).filter((step) =>
    step.edits?.some(({ path }) => !known.includes(path)),
  );
  const files = editedFiles(edits);
  if (edits.at(-1) !== last || edits.length < EDITS || files.length < FILES) return undefined;

  // Loading the model takes 200 ms, so we look twice in every six edits; with no failing test, only early on.
  if (edits.length % EDITS > 1) return undefined;
  if (!hasFailed(left) && (edits.length >= 2 * EDITS || last.n - goal.from > EARLY_STEPS)) return undefined;

  const [early, late] = [before.slice(-3).map(embeddedText), edits.slice(-EDITS).map(embeddedText)];
  const needs = [goal.text, ...early, ...late].filter((text) => !vectors(text));
  if (needs.length > 0) return { needs };
  const closeness = (text: string) => dot(vectors(text) ?? [], vectors(goal.text) ?? []);
  const now = late.reduce((sum, text) => sum + closeness(text), 0) / late.length;
  if (now > FAR || Math.max(...early.map(closeness)) - now < FALL) return undefined;
  const failing = hasFailed(left) ? left : undefined;
  return {
    kind: "drift",
    regime: "DIVERGING",
    strength: 1,
    steps: [left, ...edits],
    failing,
    finding: `Since ${named(left)}${failing ? " was left failing" : ""}, ${edits.length} edits to ${count(files.length, "file")}, such as ${shortPath(files.at(-1) ?? "")}, seem unrelated to the request: ${quote(goal.text, 100)}.`,
    advice: "Unless this is a needed detour, it is worth going back to that step.",
  };
};

/** A test run that was left failing, or else the last step that shares words with the request. */
function lastOnTopic(steps: Step[], request: string): Step | undefined {
  const tests = steps.findLast(isTestRun);
  if (tests?.failure) return tests;
  const asked = new Set(stems(request));
  const wordsOf = ({ label, failure, text = "" }: Step) => stems(`${shortPath(label)} ${failure?.line ?? text}`);
  const onTopic = (step: Step) => wordsOf(step).some((stem) => asked.has(stem));
  // A request that points at a plan shares its words with the plan, and not with the work.
  if (steps.some((step) => step.kind === "read" && step.files?.some(isProseFile) && onTopic(step))) return undefined;
  const found = steps.findLast(
    (step) => (step.files || step.edits || step.checks || step.kind === "search") && onTopic(step),
  );
  return found && tests && tests.n > found.n && tests.outcome !== "ok" ? undefined : found;
}
