import { takeCheckpoint } from "../src/checkpoints/take";
import { runJob } from "../src/hooks/background";
import { fileCell } from "../src/monitor/cell";

runJob("checkpoint", (request = "") => {
  const { identity, ...options } = JSON.parse(request);
  return takeCheckpoint(fileCell(identity), options);
});
