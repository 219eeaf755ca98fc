import { runJob } from "../src/hooks/background";
import { embedSession } from "../src/sessions/embed-session";
import { tolerantSettings } from "../src/settings/settings";

runJob("embed", (sessionId = "") => embedSession(sessionId, tolerantSettings(), true));
