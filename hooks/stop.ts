import { runHook } from "../src/hooks/run-hook";
import { stop } from "../src/hooks/stop";

runHook("Stop", stop);
