// The work has left the goal: it began near the request, and has gone on to edit other things. Vectors alone would
// cry wolf at every detour, so they only confirm what the words already show.
import { dot, type Vector } from "../../embedding/vector";
import { isProseFile } from "../../steps/edits";
import { embeddedText, type Step } from "../../steps/step";
import { code, count, quote } from "../../text/text";
import { hasFailed } from "../failures";
import { after, named, type Rule, shortPath, sincePrompt, stems } from "./rule";

const EDITS = 6;
const FILES = 4;
const EARLY_STEPS = 30;
/** In cosine with the request: how far it must fall, and to what. */
const FALL = 0.25;
const FAR = 0.15;
/** Words in common with the request, for a step to be about it. */
const SHARED = 2;

const closeness = (points: Vector[], target: Vector) =>
  points.reduce((sum, point) => sum + dot(point, target), 0) / points.length;

export const drift: Rule = {
  name: "drift",
  find({ last, steps, goal, vectors }) {
    if (!goal || !last.edit) return;
    const turn = sincePrompt(steps);
    if (turn[0]?.n !== steps[0]?.n) return;
    const asked = new Set(stems(goal.text));
    const onTopic = (step: Step) =>
      new Set(stems(`${shortPath(step.label)} ${step.failure?.line ?? step.excerpt}`).filter((stem) => asked.has(stem)))
        .size >= SHARED;
    const red = turn.findLast((step) => step.check === "test");
    // A request that points at a plan shares its words with the plan, and not with the work.
    const followsPlan = turn.some((step) => isProseFile(step.file ?? "") && onTopic(step));
    const left =
      red && hasFailed(red)
        ? red
        : !followsPlan && turn.findLast((step) => (step.file || step.check || step.kind === "search") && onTopic(step));
    if (!left || (red && red.n > left.n && !red.passed)) return;
    const before = turn.filter(({ n }) => n <= left.n);
    const edits = after(turn, (step) => step === left).filter(
      (step) => step.edit && !before.some(({ file }) => file === step.file),
    );
    const files = new Set(edits.map((step) => step.file));
    if (edits.at(-1) !== last || edits.length < EDITS || files.size < FILES) return;

    // Vectors are dear, so we look twice in each round of edits. With no failing test, only early on and for one round.
    if (edits.length % EDITS > 1) return;
    if (!hasFailed(left) && (edits.length >= 2 * EDITS || last.n - goal.from > EARLY_STEPS)) return;

    const early = before.slice(-3);
    const [target, ...points] = vectors([goal.text, ...[...early, ...edits.slice(-EDITS)].map(embeddedText)]) ?? [];
    if (!target) return;
    const now = closeness(points.slice(early.length), target);
    if (now > FAR || Math.max(...points.slice(0, early.length).map((point) => dot(point, target))) - now < FALL) return;
    const failing = hasFailed(left) ? left : undefined;
    return {
      regime: "DIVERGING",
      steps: [left, ...edits],
      failing,
      finding: `Since ${named(left)}${failing ? " was left failing" : ""}, ${edits.length} edits to ${count(files.size, "file")}, such as ${code(shortPath(last.file ?? ""))}, seem unrelated to the request: ${quote(goal.text, 100)}.`,
      advice: "That step is where the request was last being worked on. If this is a needed detour, carry on.",
    };
  },
};
