import { hooks } from "../src/clients/claude-code/hooks";
import { runHook } from "../src/hooks/run-hook";

runHook(hooks);
