import { hooks } from "../src/clients/codex/hooks";
import { runHook } from "../src/hooks/run-hook";

runHook(hooks);
