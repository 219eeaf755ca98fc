// Looks for a fork in the steps that have their vectors. It loads a library, so hooks leave it to the background.
import { pathEnd } from "../detection/wording";
import { findFork } from "../geometry/bifurcation";
import { isWork } from "../steps/step";
import { clip } from "../text/text";
import { tracedSteps } from "./readings";
import type { Fork, Trajectory } from "./trajectory";
import { vectorOf } from "./vectors";

export function latestFork(trajectory: Trajectory): Fork | undefined {
  const from = trajectory.goal?.from ?? 0;
  const steps = tracedSteps(trajectory).filter(
    (step) => step.vector && step.n >= from && (isWork(step) || step.kind === "state"),
  );
  const labelOf = (i: number) => (steps[i]?.kind === "state" ? steps[i]?.text : steps[i]?.label) ?? "";
  const found = findFork(steps.map((step, i) => ({ vector: vectorOf(step), label: labelOf(i), kind: step.kind })));
  if (!found) return undefined;
  // Cut short, two whole paths would both show only the project's folder.
  const nameOf = (i: number) => (steps[i]?.kind === "edit" ? pathEnd(labelOf(i)) : labelOf(i));
  const [one, other] = found.map(({ typical }) => clip(nameOf(typical), 120));
  return { step: steps.at(-1)?.n ?? 0, branches: [one ?? "", other ?? ""] };
}
