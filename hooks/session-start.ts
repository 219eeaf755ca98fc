import { runHook } from "../src/hooks/run-hook";
import { sessionStart } from "../src/hooks/session-start";

runHook("SessionStart", sessionStart);
