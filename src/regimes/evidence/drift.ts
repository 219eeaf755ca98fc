// The work has left the goal: a failing check is abandoned for edits elsewhere. Vectors alone would cry wolf at every detour.
import { dot } from "../../embedding/vector";
import { embeddedText, type Step } from "../../steps/step";
import { code, count, quote } from "../../steps/text";
import { hasFailed } from "../failures";
import { after, named, type Rule, shortPath, sincePrompt } from "./rule";

const EDITS = 6;
const FILES = 4;
const FALL = 0.25;
const FAR = 0.15;

export const drift: Rule = {
  name: "drift",
  find({ last, steps, goal, vectors }) {
    if (!goal || !last.edit) return;
    const turn = sincePrompt(steps);
    const red = turn.findLast((step) => step.check === "test");
    if (!red || !hasFailed(red)) return;
    const before = turn.filter((step) => step.n <= red.n);
    const edits = after(turn, (step) => step === red).filter(
      (step) => step.edit && !before.some(({ file }) => file === step.file),
    );
    const files = new Set(edits.map((step) => step.file));
    if (edits.at(-1) !== last || edits.length < EDITS || files.size < FILES) return;

    const [early, late] = [before.slice(-3), edits.slice(-EDITS)];
    const [target, ...points] = vectors([goal.text, ...[...early, ...late].map(embeddedText)]) ?? [];
    if (!target) return;
    const closeness = (chosen: Step[], from: number) =>
      points.slice(from, from + chosen.length).reduce((sum, point) => sum + dot(point, target), 0) / chosen.length;
    const now = closeness(late, early.length);
    if (now > FAR || closeness(early, 0) - now < FALL) return;
    return {
      regime: "DIVERGING",
      steps: [red, ...edits],
      failing: red,
      finding: `${named(red)} was left failing, and ${edits.length} edits since then, to ${count(files.size, "file")} such as ${code(shortPath(last.file ?? ""))}, seem unrelated to the request: ${quote(goal.text, 100)}.`,
      advice: "That failure is where the request was last being worked on.",
    };
  },
};
