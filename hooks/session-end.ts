import { runHook } from "../src/hooks/run-hook";
import { sessionEnd } from "../src/hooks/session-end";

runHook("SessionEnd", sessionEnd);
