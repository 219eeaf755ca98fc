import { runJob } from "../src/hooks/background";
import { embed } from "../src/hooks/embed";

runJob("embed", (sessionId = "") => embed(sessionId, true));
