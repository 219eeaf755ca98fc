// Where a monitor keeps its trajectory.
import { emptyTrajectory, type Identity, type Trajectory } from "./trajectory";

export interface TrajectoryStore {
  /** An empty trajectory if nothing has been recorded. */
  read(): Trajectory;
  /** `change` edits the trajectory in place. It must be quick, and may be run again on a fresh copy. */
  update<R>(change: (trajectory: Trajectory) => R): Promise<R>;
}

export function trajectoryInMemory(identity: Identity): TrajectoryStore {
  const trajectory = emptyTrajectory(identity);
  return { read: () => trajectory, update: async (change) => change(trajectory) };
}
