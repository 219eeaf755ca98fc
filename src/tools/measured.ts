// A trajectory with its vectors, for the tools that report geometry.
import type { Vector } from "../embedding/vector";
import { tracedSteps } from "../monitor/readings";
import type { RecordedStep, Trajectory } from "../monitor/trajectory";
import { missingTexts, vectorOf } from "../monitor/vectors";
import { count } from "../text/text";
import type { Target } from "./target";

export interface Measured {
  trajectory: Trajectory;
  /** The latest steps that trace the run, and their vectors. Both are empty without the model. */
  steps: RecordedStep[];
  vectors: Vector[];
  /** Why there is no geometry to report; null if there is. */
  note: string | null;
}

const FEWEST = 3;
const NO_MODEL = "The embedding model is missing, so nothing can be measured; `attractor install` fetches it.";

export async function measure({ monitor }: Target, latest: number): Promise<Measured> {
  let trajectory = monitor.store.read();
  if (missingTexts(trajectory).length > 0 && (await monitor.embedPending()) > 0) {
    // A step that has arrived meanwhile has no vector, and is left for the next call.
    trajectory = monitor.store.read();
  } else if (
    tracedSteps(trajectory)
      .slice(-latest)
      .some(({ vector }) => !vector)
  ) {
    return { trajectory, steps: [], vectors: [], note: NO_MODEL };
  }
  const embedded = tracedSteps(trajectory).filter(({ vector }) => vector);
  const steps = embedded.slice(-latest);
  const tooFew = `Measuring takes ${FEWEST} steps, and there ${embedded.length === 1 ? "is" : "are"} ${count(embedded.length, "step")}.`;
  const vectors = steps.map(vectorOf);
  return { trajectory, steps, vectors, note: embedded.length < FEWEST ? tooFew : null };
}

/** Further digits would be noise, and an agent pays for each. */
export const rounded = (value: number): number => Math.round(value * 1e4) / 1e4 + 0;

export const whose = ({ sessionId, agentId }: Trajectory) => ({ sessionId, agentId });
