import { expireCheckpoints } from "../src/checkpoints/expire";
import { runJob } from "../src/hooks/background";
import { tidySessions } from "../src/monitor/tidy";
import { tolerantSettings } from "../src/store/settings";

runJob("tidy", () => {
  const { retentionDays } = tolerantSettings();
  tidySessions(retentionDays);
  return expireCheckpoints(retentionDays);
});
