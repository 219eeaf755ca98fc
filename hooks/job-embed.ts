import { runJob } from "../src/hooks/background";
import { embedSession } from "../src/monitor/embed-session";
import { tolerantSettings } from "../src/store/settings";

runJob("embed", (sessionId = "") => embedSession(sessionId, tolerantSettings(), true));
