import { expireCheckpoints } from "../src/checkpoints/expire";
import { runJob } from "../src/hooks/background";
import { tidySessions } from "../src/sessions/tidy";
import { tolerantSettings } from "../src/settings/settings";

runJob("tidy", () => {
  const { retentionDays, unreadable } = tolerantSettings();
  if (unreadable) return;
  tidySessions(retentionDays);
  return expireCheckpoints(retentionDays);
});
