// A trajectory that is kept in its locked file.
import { trajectoryPath } from "../files/paths";
import { readStored, updateStored } from "../files/stored-file";
import type { TrajectoryStore } from "../monitor/store";
import { emptyTrajectory, type Identity, type Trajectory } from "../monitor/trajectory";
import { TRAJECTORY_FORMAT } from "./format";

export function trajectoryFile(identity: Identity): TrajectoryStore {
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
