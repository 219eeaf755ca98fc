// Where a trajectory is kept: in memory, or in its locked file.
import { trajectoryPath } from "../store/paths";
import { readStored, updateStored } from "../store/stored-file";
import { emptyTrajectory, type Identity, TRAJECTORY_FORMAT, type Trajectory } from "./trajectory";

export interface Cell {
  /** An empty trajectory if nothing has been recorded. */
  read(): Trajectory;
  /** `change` edits the trajectory in place. It must be quick, and may be run again on a fresh copy. */
  update<R>(change: (trajectory: Trajectory) => R): Promise<R>;
}

export function memoryCell(identity: Identity): Cell {
  const trajectory = emptyTrajectory(identity);
  return { read: () => trajectory, update: async (change) => change(trajectory) };
}

export function fileCell(identity: Identity): Cell {
  const path = trajectoryPath(identity.sessionId, identity.agentId);
  return {
    read: () => readStored(path, TRAJECTORY_FORMAT) ?? emptyTrajectory(identity),
    async update<R>(change: (trajectory: Trajectory) => R) {
      let result: R | undefined;
      await updateStored(path, TRAJECTORY_FORMAT, (trajectory = emptyTrajectory(identity)) => {
        result = change(trajectory);
        return trajectory;
      });
      return result as R;
    },
  };
}
