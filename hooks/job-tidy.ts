import { runJob } from "../src/hooks/background";
import { tidySessions } from "../src/monitor/tidy";
import { tolerantSettings } from "../src/store/settings";

runJob("tidy", () => tidySessions(tolerantSettings().retentionDays));
