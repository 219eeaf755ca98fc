import { takeCheckpoint } from "../src/checkpoints/take";
import { runJob } from "../src/hooks/background";
import { trajectoryFile } from "../src/sessions/trajectory-file";

runJob("checkpoint", (request = "") => {
  const { identity, ...options } = JSON.parse(request);
  return takeCheckpoint(trajectoryFile(identity), options);
});
